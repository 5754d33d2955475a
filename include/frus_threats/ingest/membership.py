"""Which documents belong to which collection."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from frus_threats.collections import Collection, is_in_headings
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CollectionInfo, CorpusInfo


def pick_documents(
    store: Store, collection: Collection, corpus: Sequence[Record[CorpusInfo]]
) -> tuple[list[dict[str, Any]], CollectionInfo]:
    """Rows of `collections`. A user's collection has none while a chapter word matches nothing: they would be wrong."""
    rows, sentences, matched = [], 0, Counter[str]()
    for record in corpus:
        entries = [entry for entry in collection.entries if entry.matches(str(record.volume))]
        documents = store.read(record, "documents", ["document", "chapters", "date", "date_precision"]).to_pylist()
        outlines = {tuple(document["chapters"]) for document in documents}
        # "China; Korea; Japan" over a whole volume must not make Korea part of China.
        start = int(len(outlines) > 1 and len({outline[:1] for outline in outlines}) == 1)
        headings = {heading for outline in outlines for heading in outline[start:]}
        for entry in entries:
            matched.update({word: is_in_headings(word, headings) for word in (*entry.chapters, *entry.except_chapters)})
        picked = [
            document["document"]
            for document in documents
            if any(
                entry.picks(document["chapters"][start:], document["date"], document["date_precision"])
                for entry in entries
            )
        ]
        rows += [{"collection": collection.name, "volume": record.volume, "document": each} for each in picked]
        sentences += _count_sentences(store, record, picked)
    fault = None
    if unmatched := [repr(word) for word, count in matched.items() if not count]:
        fault = (
            f"{collection.name}: no chapter of its volumes has {' or '.join(unmatched)} in its heading. "
            "documents.chapters has the headings. Write several words as [Korea, Japan]."
        )
        if not collection.is_built_in:
            rows, sentences = [], 0
    volumes = sorted({str(row["volume"]) for row in rows})
    return rows, CollectionInfo(volumes=volumes, documents=len(rows), sentences=sentences, fault=fault)


def _count_sentences(store: Store, record: Record[CorpusInfo], documents: list[str]) -> int:
    if len(documents) == record.info["documents"]:
        return record.info["sentences"]
    wanted = set(documents)
    return sum(document in wanted for document in store.read(record, "sentences", ["document"])[0].to_pylist())
