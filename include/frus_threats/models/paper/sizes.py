"""Table 1: how much each collection holds, and which volumes it comes from."""

from frus_threats.models.paper import printed
from frus_threats.steps import Output, Work
from frus_threats.steps.by_volume import gather
from frus_threats.store.query import open_memory

BY_VOLUME = """
    WITH members AS (
        FROM collections SEMI JOIN documents USING (volume, document)
    ), framed AS (
        SELECT collection, volume, stems FROM members JOIN sentences USING (volume, document) WHERE in_frame
    ), stemmed AS (
        SELECT collection, volume, list(stem) AS stems
        FROM (SELECT DISTINCT collection, volume, unnest(stems) AS stem FROM framed) GROUP BY ALL
    )
    SELECT collection, volume, documents, coalesce(sentences, 0) AS sentences, coalesce(stems, []) AS stems
    FROM (SELECT collection, volume, count(*) AS documents FROM members GROUP BY ALL)
    LEFT JOIN (SELECT collection, volume, count(*) AS sentences FROM framed GROUP BY ALL) USING (collection, volume)
    LEFT JOIN stemmed USING (collection, volume)
    ORDER BY volume, collection
"""
WITH_TOTALS = """
    WITH totals AS (
        SELECT collection, sum(documents) AS documents, sum(sentences) AS sentences FROM by_volume GROUP BY ALL
    ), vocabulary AS (
        SELECT collection, count(DISTINCT stem) AS stems
        FROM (SELECT collection, unnest(stems) AS stem FROM by_volume) GROUP BY ALL
    )
    SELECT * REPLACE (len(stems) AS stems) FROM by_volume
    UNION ALL BY NAME
    SELECT * REPLACE (if(documents > 0, coalesce(stems, 0), NULL) AS stems)
    FROM totals LEFT JOIN vocabulary USING (collection) FULL JOIN (
        SELECT unnest($names) AS collection, unnest($documents) AS paper_documents,
            unnest($sentences) AS paper_sentences, unnest($stems) AS paper_stems
    ) USING (collection)
    ORDER BY collection, volume NULLS LAST
"""


def count_sizes(work: Work) -> Output:
    gathered = gather(work, lambda files: {"by_volume": files.sql(BY_VOLUME).to_arrow_table()})
    documents, sentences, stems = map(list, zip(*printed.COLLECTIONS.values(), strict=True))
    papers = {"names": [*printed.COLLECTIONS], "documents": documents, "sentences": sentences, "stems": stems}
    with open_memory(work.store.settings) as files:
        files.register("by_volume", gathered.tables["by_volume"])
        return gathered.output({"paper_collections": files.sql(WITH_TOTALS, params=papers).to_arrow_table()})
