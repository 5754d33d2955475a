"""Table 1: how much each collection holds, and which volumes it comes from."""

from typing import Any

from frus_threats.models.paper import printed
from frus_threats.steps import Work

COUNTS = """
    WITH members AS (
        SELECT collection, volume, count(*) AS documents FROM collections GROUP BY collection, ROLLUP (volume)
    ), framed AS NOT MATERIALIZED (
        SELECT collection, volume, stems FROM collections JOIN sentences USING (volume, document) WHERE in_frame
    ), counted AS (
        SELECT collection, volume, count(*) AS sentences FROM framed GROUP BY collection, ROLLUP (volume)
    ), stemmed AS (
        SELECT collection, volume, count(DISTINCT stem) AS stems
        FROM (SELECT DISTINCT collection, volume, stem FROM (SELECT *, unnest(stems) AS stem FROM framed))
        GROUP BY collection, ROLLUP (volume)
    )
    SELECT m.*, coalesce(c.sentences, 0) AS sentences, coalesce(s.stems, 0) AS stems
    FROM members m
    LEFT JOIN counted c ON c.collection = m.collection AND c.volume IS NOT DISTINCT FROM m.volume
    LEFT JOIN stemmed s ON s.collection = m.collection AND s.volume IS NOT DISTINCT FROM m.volume
    ORDER BY m.collection, m.volume
"""


def sizes(work: Work) -> list[dict[str, Any]]:
    with work.connect() as files:
        rows = {(row["collection"], row["volume"]): row for row in files.sql(COUNTS).to_arrow_table().to_pylist()}
    for collection, (documents, sentences, stems) in printed.COLLECTIONS.items():
        total = rows.setdefault((collection, None), {"collection": collection})
        total |= {"paper_documents": documents, "paper_sentences": sentences, "paper_stems": stems}
    return list(rows.values())
