"""Whom the United States feared in a collection."""

from typing import Any

from frus_threats.corpus.actors import UNITED_STATES
from frus_threats.store.snapshot import Snapshot
from frus_threats.tables.attributions import NONE, UNKNOWN

MOST_SOURCES = 6
# Any less would print as 0%.
LEAST_SHARE = 0.005
_SOURCES = """
    SELECT source, sum(expected) AS expected, sum(expected) / sum(sum(expected)) OVER () AS share
    FROM dyad_series WHERE collection = ? AND grain = 'year' AND perceiver = ?
    GROUP BY source HAVING sum(expected) > 0 ORDER BY expected DESC, source
"""


def feared_in(snapshot: Snapshot, collection: str) -> list[dict[str, Any]]:
    """The most feared first, each with its `share` of the American threats that have a pair."""
    rows = snapshot.remember(("feared", collection), lambda: snapshot.rows(_SOURCES, [collection, UNITED_STATES]))
    return [row for row in rows if row["source"] not in (NONE, UNKNOWN) and row["share"] > LEAST_SHARE][:MOST_SOURCES]
