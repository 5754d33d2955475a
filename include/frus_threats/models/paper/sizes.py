"""Table 1: how much each collection holds, and which volumes it comes from."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import batched
from typing import Any

from frus_threats.models.paper import printed
from frus_threats.steps import Work

# The stems of the whole archive do not fit in DuckDB's memory at once.
VOLUMES_AT_ONCE = 16
BY_VOLUME = """
    WITH framed AS (
        SELECT collection, volume, stems FROM collections JOIN sentences USING (volume, document) WHERE in_frame
    ), stemmed AS (
        SELECT collection, volume, list(stem) AS stems
        FROM (SELECT DISTINCT collection, volume, unnest(stems) AS stem FROM framed) GROUP BY ALL
    )
    SELECT collection, volume, documents, coalesce(sentences, 0), coalesce(stems, [])
    FROM (SELECT collection, volume, count(*) AS documents FROM collections GROUP BY ALL)
    LEFT JOIN (SELECT collection, volume, count(*) AS sentences FROM framed GROUP BY ALL) USING (collection, volume)
    LEFT JOIN stemmed USING (collection, volume)
    WHERE list_contains($volumes, volume) ORDER BY collection, volume
"""


def sizes(work: Work) -> list[dict[str, Any]]:
    rows: dict[tuple[str, str | None], dict[str, Any]] = {}
    all_stems = defaultdict[str, set[str]](set)
    for collection, volume, documents, sentences, stems in _by_volume(work):
        all_stems[collection].update(stems)
        for part, distinct in ((volume, stems), (None, all_stems[collection])):
            empty = {"collection": collection, "volume": part, "documents": 0, "sentences": 0}
            row = rows.setdefault((collection, part), empty)
            row["documents"] += documents
            row["sentences"] += sentences
            row["stems"] = len(distinct)
    for collection, counts in printed.COLLECTIONS.items():
        total = rows.setdefault((collection, None), {"collection": collection})
        total |= dict(zip(("paper_documents", "paper_sentences", "paper_stems"), counts, strict=True))
    return sorted(rows.values(), key=lambda row: (row["collection"], not row.get("volume")))


def _by_volume(work: Work) -> Iterator[tuple[str, str, int, int, list[str]]]:
    loaded = sorted({record.volume for record in work.records if record.volume})
    for volumes in batched(loaded, VOLUMES_AT_ONCE, strict=False):
        with work.connect(volumes) as files:
            yield from files.execute(BY_VOLUME, {"volumes": volumes}).fetchall()
