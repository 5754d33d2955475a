"""The report's first section: for each collection, whose fear of whom fills it, and when."""

from typing import Any

from duckdb import DuckDBPyConnection

from frus_threats.report.figures import coverage, shares
from frus_threats.report.figures.choosing import draw
from frus_threats.report.figures.fears import leading_pairs
from frus_threats.report.figures.periods import peaks, period_name
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.wording import actor_name, share_text, topic_name
from frus_threats.report.formats import file_name, listing, percent, rows
from frus_threats.report.gallery import Gallery

TITLE = "Findings"
MOST_PAIRS, MOST_PEAKS = 3, 2
LARGEST_FIRST = """
    SELECT collection FROM series SEMI JOIN volume_spans USING (collection)
    WHERE construct = 'threat' AND grain = 'year' GROUP BY collection ORDER BY sum(sentences) DESC, collection
"""


def describe(files: DuckDBPyConnection, figures: Gallery) -> dict[str, Any]:
    return {"collections": [_collection(figures, row["collection"]) for row in rows(files, LARGEST_FIRST)]}


def _collection(figures: Gallery, name: str) -> dict[str, Any]:
    scope = figures.scope(collection=name, who_fears_whom=True)
    pairs = leading_pairs(scope)[:MOST_PAIRS]
    found = _highest(figures.scope(collection=name))
    if pairs:
        parts = [
            f"{actor_name(row['perceiver'])} fearing {actor_name(row['source'])} ({percent(row['part'], 0)})"
            for row in pairs
        ]
        found.append(f"Of the threats perceived, the largest parts are {listing(parts)}.")
        found += _highest(figures.scope(collection=name, perceiver=pairs[0]["perceiver"], source=pairs[0]["source"]))
    return {
        "name": name,
        "found": found,
        "gaps": coverage.gaps(scope),
        "fears": figures.add(file_name("fears", name), draw(scope)) if pairs else None,
    }


def _highest(scope: Scope) -> list[str]:
    [series] = shares.over_time(scope)
    if not (highest := peaks(series.rows, MOST_PEAKS)):
        return []
    when = [f"in {period_name(row['period'], scope.grain)}, at {share_text(row)}" for row in highest]
    usual = percent(sum(row["estimate"] * row["sentences"] for row in series.rows) / series.sentences)
    return [f"{topic_name(*series.topic)} peaks {', and '.join(when)}. Over all periods it is {usual}."]
