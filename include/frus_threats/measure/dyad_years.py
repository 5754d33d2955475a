"""Directed dyad-years over all FRUS volumes, to merge with other data on pairs of states."""

import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.measure.answers import PAIR, read_answers
from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.chosen import SPEAKERS
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.estimator.stored import Stored
from frus_threats.measure.presence import Presence
from frus_threats.measure.spans import Spans
from frus_threats.steps import Output, Work

KEY = ["year", *PAIR]
_SENTENCES = f"""
    SELECT volume, document, position, year(year)::INTEGER AS year, {SPEAKERS}
    FROM periods JOIN voices AS __voice USING (volume, document) WHERE year IS NOT NULL
"""
_PRESENT = "FROM document_actors SEMI JOIN periods USING (volume, document) WHERE actor != 'unknown'"
_WITH_CODES = """
    SELECT years.*, one.ccode AS perceiver_ccode, other.ccode AS source_ccode
    FROM years
    LEFT JOIN actors AS one ON one.actor = perceiver AND least(year, 2016) BETWEEN one.first_year AND one.last_year
    LEFT JOIN actors AS other ON other.actor = source AND least(year, 2016) BETWEEN other.first_year AND other.last_year
    ORDER BY perceiver, source, year
"""
# The counts of a pair that no sentence may be about. No score rules out one case.
NO_CANDIDATE = {"estimate": 0, "low": 0, "high": 1}


def measure_dyad_years(work: Work) -> Output:
    stored, estimator = Stored(work.store, work.records), estimator_of(work, "threat")

    def measure(span: DuckDBPyConnection) -> tuple[pd.DataFrame, pd.DataFrame]:
        chosen = Chosen(span, _SENTENCES)
        presence = Presence(chosen, _PRESENT)
        if (exposed := presence.exposed("year")).empty:
            return pd.DataFrame(), pd.DataFrame()
        selection = estimator.select(chosen, presence.where_exposed(read_answers(chosen, stored)), ["year"])
        span.register("years", _with_shares(exposed, selection))
        rows = span.sql(_WITH_CODES).to_arrow_table().to_pandas().assign(model_id=work.model_id)
        is_coded = rows["perceiver_ccode"].notna() & rows["source_ccode"].notna()
        return rows[is_coded], rows[~is_coded]

    return Spans(work).measure(("dyad_years", "uncoded_dyad_years"), measure)


def _with_shares(exposed: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    """The estimator's counts, as shares of each row's exposure."""
    found = selection.by(KEY).table.set_index(KEY).rename(columns={"mean_probability": "share"})
    counts = exposed[KEY].join(found[["share", *NO_CANDIDATE]].mul(found["sentences"], axis=0), KEY).drop(columns=KEY)
    counts = counts.fillna({"share": 0} | (NO_CANDIDATE if selection.estimator.can_correct else {"estimate": 0}))
    return exposed.join(counts.div(exposed["exposure"], axis=0).clip(upper=1)).assign(expected=counts["share"])
