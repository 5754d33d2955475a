"""Directed dyad-years over all FRUS volumes, to merge with other data on pairs of states."""

import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.measure.answers import PAIR, only, read_answers
from frus_threats.measure.estimator import Chosen, Estimator
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.estimator.stored import Stored
from frus_threats.measure.presence import Presence
from frus_threats.measure.spans import Spans
from frus_threats.steps import Output, Work
from frus_threats.store.query import exact_sum

_EXPOSED = """
    CREATE TABLE dated AS SELECT volume, document, year(year)::INTEGER AS year, sentences
    FROM periods JOIN document_scores USING (volume, document) WHERE construct = 'threat' AND year IS NOT NULL;
    CREATE TABLE present AS FROM document_actors JOIN dated USING (volume, document) WHERE actor != 'unknown';
    CREATE VIEW exposed AS
    SELECT volume, document, one.year, one.sentences, one.actor AS perceiver, other.actor AS source
    FROM present AS one JOIN present AS other USING (volume, document) WHERE one.actor != other.actor
"""
_PAIRS = f"""
    WITH years AS (
        SELECT perceiver, source, year, count(*) AS documents, sum(sentences)::BIGINT AS exposure,
            coalesce({exact_sum("expected")}, 0) AS expected
        FROM exposed LEFT JOIN pair_scores USING (volume, document, perceiver, source)
        GROUP BY ALL
    )
    SELECT years.*, expected / exposure AS share, one.ccode AS perceiver_ccode, other.ccode AS source_ccode
    FROM years
    LEFT JOIN actors AS one ON one.actor = perceiver AND least(year, 2016) BETWEEN one.first_year AND one.last_year
    LEFT JOIN actors AS other ON other.actor = source AND least(year, 2016) BETWEEN other.first_year AND other.last_year
    ORDER BY perceiver, source, year
"""
_SENTENCES = "SELECT volume, document, position, year FROM dated JOIN sentences USING (volume, document) WHERE in_frame"
# The counts of a pair that no sentence may be about. No score rules out one case.
NO_CANDIDATE = {"estimate": 0, "low": 0, "high": 1}


def measure_dyad_years(work: Work) -> Output:
    stored = Stored(work.store, work.records)

    def measure(span: DuckDBPyConnection) -> tuple[pd.DataFrame, pd.DataFrame]:
        rows = span.execute(_EXPOSED).sql(_PAIRS).to_arrow_table().to_pandas().assign(model_id=work.model_id)
        rows = rows.join(_shares(span, stored, estimator_of(work, "threat"), rows)) if len(rows) else rows
        is_coded = rows["perceiver_ccode"].notna() & rows["source_ccode"].notna()
        return rows[is_coded], rows[~is_coded]

    return Spans(work).measure(("dyad_years", "uncoded_dyad_years"), measure)


def _shares(files: DuckDBPyConnection, stored: Stored, estimator: Estimator, rows: pd.DataFrame) -> pd.DataFrame:
    """The estimator's counts, as shares of each row's exposure."""
    chosen = Chosen(files, _SENTENCES)
    pairs = only(read_answers(chosen, stored), rows[PAIR].drop_duplicates(ignore_index=True))
    selection = estimator.select(chosen, Presence(chosen, "FROM present").where_exposed(pairs))
    found = selection.by(["year", *PAIR]).table.set_index(["year", *PAIR])
    counts = found[[*NO_CANDIDATE]].mul(found["sentences"], axis=0)
    counts = rows[["year", *PAIR]].join(counts, ["year", *PAIR])[[*NO_CANDIDATE]]
    counts = counts.fillna(NO_CANDIDATE if estimator.can_correct else {"estimate": 0})
    return counts.div(rows["exposure"], axis=0).clip(upper=1)
