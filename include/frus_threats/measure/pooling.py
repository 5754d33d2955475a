"""Sentence scores, pooled by document."""

import pyarrow as pa

from frus_threats.steps import Work
from frus_threats.store.query import exact_sum

TOTALS = f"count(*) AS sentences, count(*) FILTER (predicted) AS flagged, {exact_sum('probability')} AS expected"
DOCUMENTS = f"""
    SELECT volume, document, construct, model_id, {TOTALS}, expected / count(*) AS share, max(probability) AS highest
    FROM scores JOIN sentences USING (volume, document, position)
    WHERE in_frame
    GROUP BY volume, document, construct, model_id
    ORDER BY construct, document
"""
DOCUMENTS_AND_ACTORS = f"""
    SELECT volume, document, actor, construct, model_id, {TOTALS}
    FROM mentions JOIN scores USING (volume, document, position) JOIN sentences USING (volume, document, position)
    WHERE in_frame
    GROUP BY ALL
    ORDER BY construct, document, actor
"""


def pooled(work: Work, query: str) -> pa.Table:
    with work.connect() as files:
        return files.sql(query).to_arrow_table()
