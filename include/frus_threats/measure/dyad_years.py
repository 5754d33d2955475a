"""Directed dyad-years over all FRUS volumes, to merge with other data on pairs of states."""

import pyarrow as pa

from frus_threats.steps import Work

_PAIRS = """
    WITH dated AS (
        SELECT volume, document, year(date) AS year, sentences
        FROM documents JOIN document_scores USING (volume, document)
        WHERE construct = 'threat' AND date IS NOT NULL
    ),
    exposed AS (
        SELECT volume, document, one.actor AS perceiver, other.actor AS source
        FROM document_actors AS one JOIN document_actors AS other USING (volume, document)
        WHERE one.actor != other.actor AND 'unknown' NOT IN (one.actor, other.actor)
    ),
    years AS (
        SELECT perceiver, source, year, count(*) AS documents, sum(sentences)::BIGINT AS exposure,
            coalesce(sum(expected::DECIMAL(18, 9)), 0)::DOUBLE AS expected
        FROM exposed JOIN dated USING (volume, document)
        LEFT JOIN pair_scores USING (volume, document, perceiver, source)
        GROUP BY ALL
    )
    SELECT years.*, expected / exposure AS share, ? AS model_id,
        one.ccode AS perceiver_ccode, other.ccode AS source_ccode
    FROM years
    LEFT JOIN actors AS one ON one.actor = perceiver AND least(year, 2016) BETWEEN one.first_year AND one.last_year
    LEFT JOIN actors AS other ON other.actor = source AND least(year, 2016) BETWEEN other.first_year AND other.last_year
    ORDER BY perceiver, source, year
"""


def tables(work: Work) -> dict[str, pa.Table]:
    with work.connect() as files:
        files.execute(f"CREATE TABLE pairs AS {_PAIRS}", [work.model_id])
        coded = "perceiver_ccode IS NOT NULL AND source_ccode IS NOT NULL"
        return {
            "dyad_years": files.sql(f"FROM pairs WHERE {coded}").to_arrow_table(),
            "uncoded_dyad_years": files.sql(f"FROM pairs WHERE NOT ({coded})").to_arrow_table(),
        }
