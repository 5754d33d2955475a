"""The report's section on what was measured."""

from itertools import batched
from typing import Any

from duckdb import DuckDBPyConnection

from frus_threats.report.figures.choices import MOST_PANELS
from frus_threats.report.figures.choosing import draw
from frus_threats.report.figures.exchanges import draw_exchanges
from frus_threats.report.formats import file_name, rows
from frus_threats.report.gallery import Drawn, Gallery

TITLE = "Measurements in detail"
BUILT_IN_FIRST = "list_position(['threat', 'danger', 'issued'], construct), construct"
MIN_TURNS_DRAWN = 30

SUMMARY = f"""
    SELECT construct, model_id, count(*) AS periods, count(*) FILTER (method = 'corrected') AS corrected,
        weighted_avg(frame_share, sentences) AS frame_share, sum(labels) AS labels,
        list(DISTINCT labelled_by ORDER BY labelled_by) FILTER (labelled_by IS NOT NULL) AS labelled_by,
        1 - sum(high - low) FILTER (method = 'corrected')
            / nullif(sum(labels_only_high - labels_only_low), 0) AS narrower
    FROM series WHERE collection = ? AND grain = ? GROUP BY construct, model_id ORDER BY {BUILT_IN_FIRST}
"""
STATES = f"""
    SELECT construct, list(state_share ORDER BY state) AS shares, any_value(forecast_errors) AS errors
    FROM (SELECT DISTINCT collection, construct, state, state_share FROM regimes)
    LEFT JOIN forecast_errors USING (collection, construct)
    WHERE collection = ? GROUP BY construct ORDER BY {BUILT_IN_FIRST}
"""
# Those of the pair of adversaries, and the channel, that have most sentences.
EXCHANGES = """
    WITH turns AS (
        SELECT exchanges.*, any_value(sentences) AS sentences,
            max(share) FILTER (construct = 'issued') AS issued, max(share) FILTER (construct = 'threat') AS threat,
            list_sort([sender_country, recipient_country]) || [channel] AS sides
        FROM exchanges JOIN exchange_scores USING (collection, volume, document, position)
        WHERE collection = ? AND adversaries AND date IS NOT NULL GROUP BY ALL
    )
    SELECT reply.*, said.issued AS issued_before
    FROM turns AS reply LEFT JOIN turns AS said
        ON said.last_before_reply AND said.sides = reply.sides AND said.reply_volume = reply.volume
        AND said.reply_document = reply.document AND said.reply_position = reply.position
    WHERE reply.sides = (SELECT sides FROM turns GROUP BY sides ORDER BY sum(sentences) DESC, sides LIMIT 1)
    ORDER BY reply.date, reply.volume, reply.document, reply.position
"""
TOP_DOCUMENTS = f"""
    FROM (
        FROM document_rankings WHERE collection = ? AND rank <= 3
        QUALIFY row_number() OVER (PARTITION BY construct ORDER BY rank, volume, document) <= 3
    ) JOIN documents USING (volume, document)
    ORDER BY {BUILT_IN_FIRST}, rank, volume, document
"""
ACTORS = """
    WITH pooled AS (
        SELECT actor, construct, sum(sentences)::BIGINT AS sentences, sum(expected) / sum(sentences) AS share
        FROM mention_scores JOIN collections USING (volume, document) WHERE collection = ? GROUP BY ALL
    )
    SELECT actor, max(sentences) AS sentences, map(list(construct), list(share)) AS shares
    FROM pooled GROUP BY actor ORDER BY sentences DESC, actor LIMIT 6
"""
SLOPES = f"""
    FROM exchange_effects WHERE collection = ? ORDER BY {BUILT_IN_FIRST}, channel, replier != 'all', replier, adjusted
"""
# The corrected rows, where there are any.
SENIORITY = f"""
    FROM seniority_effects WHERE role = 'speaker'
    QUALIFY row_number() OVER (PARTITION BY collection, construct, side, adjusted ORDER BY method) = 1
    ORDER BY {BUILT_IN_FIRST}, collection, side != 'United States', side, adjusted
"""
MEMOS = f"""
    SELECT construct, variant, model, map(list(metric), list({{value: value, low: low, high: high}})) AS metrics
    FROM latest_results WHERE experiment = 'memos' GROUP BY construct, variant, model
    ORDER BY {BUILT_IN_FIRST}, variant,
        list_position(['always_yes', 'length', 'text', 'text_svd', 'pooled_cross_fitted'], model)
"""
COVARIATES = f"""
    SELECT collection, construct, map(list(variant), list({{value: value, low: low, high: high}})) AS f1
    FROM latest_results WHERE experiment = 'covariates' AND metric = 'f1'
    GROUP BY collection, construct ORDER BY {BUILT_IN_FIRST}
"""


def describe(files: DuckDBPyConnection, figures: Gallery) -> dict[str, Any]:
    measured = files.sql(
        "SELECT DISTINCT collection FROM series SEMI JOIN volume_spans USING (collection) ORDER BY ALL"
    ).fetchall()
    return {
        "collections": [_collection(files, figures, name) for (name,) in measured],
        "seniority": rows(files, SENIORITY),
        "covariates": rows(files, COVARIATES),
        "memos": rows(files, MEMOS),
    }


def _collection(files: DuckDBPyConnection, figures: Gallery, name: str) -> dict[str, Any]:
    constructs = rows(
        files, f"SELECT DISTINCT construct FROM series WHERE collection = ? ORDER BY {BUILT_IN_FIRST}", name
    )
    scopes = [
        figures.scope(collection=name, constructs=[row["construct"] for row in some], regimes=True)
        for some in batched(constructs, MOST_PANELS, strict=False)
    ]
    grain = scopes[0].grain
    return {
        "name": name,
        "series": [
            figures.add(file_name("series", name, *[str(number)] * (number > 1)), draw(scope))
            for number, scope in enumerate(scopes, 1)
        ],
        "summary": rows(files, SUMMARY, name, grain),
        "states": rows(files, STATES, name),
        "documents": rows(files, TOP_DOCUMENTS, name),
        "actors": rows(files, ACTORS, name),
        "exchanges": _exchanges(files, figures, name),
        "slopes": rows(files, SLOPES, name),
    }


def _exchanges(files: DuckDBPyConnection, figures: Gallery, name: str) -> Drawn | None:
    turns = files.execute(EXCHANGES, [name]).df().dropna(subset=["issued", "threat"])
    if len(turns) < MIN_TURNS_DRAWN:
        return None
    return figures.add(file_name("exchanges", name), draw_exchanges(figures.scope(collection=name), turns))
