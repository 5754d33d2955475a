"""Finding a label's sentence in the text that is loaded now."""

from collections.abc import Collection, Iterable, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.labels.defaults import default_labels
from frus_threats.labels.journal import SentenceKey, open_journal, select
from frus_threats.labels.journal_file import Journal
from frus_threats.sources.base import is_safe_id
from frus_threats.steps import Output, Work
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CORPUS
from frus_threats.store.keys import rows_digest

GIVEN_KEY = ["volume", "given_document", "fingerprint"]
MATCHED_FILE = "matched.parquet"


def corpus_record(store: Store, volume: str) -> Record | None:
    return CORPUS.get(store, volume) if is_safe_id(volume) else None


def corpus_records(store: Store, volumes: Iterable[str] | None = None) -> dict[str, Record]:
    """The loaded volumes, or those among `volumes`, by volume id."""
    loaded = CORPUS.all(store)
    return loaded if volumes is None else {volume: loaded[volume] for volume in sorted(volumes) if volume in loaded}


def place(store: Store, corpus: Record, keys: pd.DataFrame, columns: Sequence[str] = ()) -> pd.DataFrame:
    """The sentence of each (given_document, fingerprint) that finds one in a volume.

    A fingerprint that its document no longer holds is enough if just one other document does.
    A sentence that a document repeats is found where it first stands.
    """
    sentences = store.read(corpus, "sentences", ["volume", "document", "position", "fingerprint", *columns])
    wanted = pa.array(keys.fingerprint.tolist(), pa.string())
    candidates = sentences.filter(pc.is_in(sentences["fingerprint"], wanted)).to_pandas()
    candidates = candidates.sort_values("position", kind="stable").drop_duplicates(["document", "fingerprint"])
    candidates["unique"] = ~candidates.fingerprint.duplicated(keep=False)
    pairs = keys[["given_document", "fingerprint"]].drop_duplicates().merge(candidates, on="fingerprint")
    return pairs[pairs.unique | (pairs.document == pairs.given_document)].drop(columns="unique")


def place_all(store: Store, keys: pd.DataFrame, columns: Sequence[str] = ()) -> pd.DataFrame:
    """As `place`, for keys of any volumes."""
    corpus = corpus_records(store, keys.volume.dropna().unique())
    found = [place(store, record, keys[keys.volume == volume], columns) for volume, record in corpus.items()]
    return (
        pd.concat(found) if found else pd.DataFrame(columns=[*GIVEN_KEY, "document", "position", *columns], dtype=str)
    )


def with_text(store: Store, keys: pd.DataFrame) -> pd.DataFrame:
    """The rows whose sentences are loaded, in the same order, each with its `text`."""
    found = place_all(store, keys.rename(columns={"document": "given_document"}), ["text"])
    return keys.merge(found[[*GIVEN_KEY, "text"]].rename(columns={"given_document": "document"}))


def printed_twice(store: Store, fingerprints: list[str]) -> set[str]:
    if not fingerprints:
        return set()
    with store.connect(list(corpus_records(store).values())) as files:
        files.register("wanted", pa.table({"fingerprint": fingerprints}))
        found = files.sql(
            "SELECT fingerprint FROM sentences SEMI JOIN wanted USING (fingerprint) GROUP BY ALL HAVING count(*) > 1"
        )
        return {fingerprint for (fingerprint,) in found.fetchall()}


def search_homes(store: Store, fingerprints: Collection[str]) -> list[SentenceKey]:
    """The first place of each sentence in the loaded volumes."""
    if not fingerprints:
        return []
    with store.connect(list(corpus_records(store).values())) as files:
        files.register("wanted", pa.table({"fingerprint": list(fingerprints)}))
        found = files.sql(
            "SELECT DISTINCT ON (fingerprint) volume, document, fingerprint "
            "FROM sentences SEMI JOIN wanted USING (fingerprint) ORDER BY fingerprint, volume, document"
        )
        return list(map(SentenceKey._make, found.fetchall()))


def add_homes(journal: Journal, homes: Iterable[SentenceKey]) -> None:
    journal.executemany("INSERT OR IGNORE INTO homes (volume, document, fingerprint) VALUES (?, ?, ?)", homes)


def match_volume(work: Work) -> Output:
    store, corpus, defaults = work.store, work.one(CORPUS), default_labels(work.store)
    with open_journal(store) as journal:
        own = select(
            journal,
            "SELECT document, fingerprint FROM kept_labels WHERE volume = ?",
            [corpus.volume],
        )
    keys = pd.concat([defaults.loc[defaults.volume == corpus.volume, list(own)], own]).drop_duplicates()
    work.depends_only_on(corpus.key, rows_digest(keys))
    places = place(
        store, corpus, keys.rename(columns={"document": "given_document"}), ["text", "stems", "in_frame", "frame_since"]
    )
    dated = places.merge(store.read(corpus, "documents", ["document", "date"]).to_pandas(), on="document")
    return Output({"label_places": places}, {MATCHED_FILE: dated.to_parquet(index=False, compression="zstd")})


def find_homes(work: Work) -> int:
    """Gives a volume and a document to the labels of bare text whose sentences are loaded, and counts those."""
    with open_journal(work.store) as journal:
        homeless = [row[0] for row in journal.execute("SELECT DISTINCT fingerprint FROM history WHERE volume IS NULL")]
    work.depends_only_on(homeless and [sorted(homeless), [record.key for record in work.records]])
    if homes := search_homes(work.store, homeless):
        with open_journal(work.store, write=True) as journal:
            add_homes(journal, homes)
    return len(homes)
