"""Sentence scores pooled by document and by the state or bloc mentioned."""

from frus_threats.measure.documents import pool_volume
from frus_threats.measure.parts import Part
from frus_threats.store import Store

POOL = """
    SELECT volume, document, actor, construct, model_id, count(*) AS sentences, count(*) FILTER (predicted) AS flagged,
        sum(probability::DECIMAL(18, 9))::DOUBLE AS expected
    FROM mentions JOIN scores USING (volume, document, position) JOIN sentences USING (volume, document, position)
    WHERE in_frame
    GROUP BY ALL
    ORDER BY construct, document, actor
"""


def refresh(store: Store, part: Part) -> bool:
    return pool_volume(store, part, "mention_scores", POOL)
