"""Threat by pair of actors, over time."""

from frus_threats.tables.attributions import PERCEIVER, SOURCE
from frus_threats.tables.declare import COLLECTION, COUNT, SHARE, Column, table
from frus_threats.tables.models import MODEL

# The perceiver and the source of the row that holds the rest of a period's threats.
OTHER = "other"
CODES = (
    Column("perceiver_ccode", "INTEGER", "The perceiver's Correlates of War code in that year, if it has one."),
    Column("source_ccode", "INTEGER", "The source's Correlates of War code in that year, if it has one."),
)
DYAD_YEAR = (
    *CODES,
    Column("year", "INTEGER", "Year of the documents."),
    PERCEIVER._replace(meaning="Who feels the threat."),
    SOURCE._replace(meaning="Who is feared."),
    Column("exposure", "BIGINT", "Sentences of the year's documents in which both actors appear.", (1, None)),
    Column("documents", "BIGINT", "Those documents.", COUNT),
    Column("expected", "DOUBLE", "Expected number of the pair's threats in them, uncorrected.", COUNT),
    Column("share", "DOUBLE", "expected divided by exposure.", SHARE),
    MODEL,
    Column("estimate", "DOUBLE", "That share, corrected for the model's errors as in dyad_series.", SHARE),
    Column("low", "DOUBLE", "Lower end of its 95% interval. Null if there are too few labels to correct.", SHARE),
    Column("high", "DOUBLE", "Upper end of its 95% interval.", SHARE),
)

TABLES = (
    table(
        "dyad_series",
        "The share of a period's sentences in which the perceiver fears the source. A period's rows add up to its"
        f" threat in series. The row whose perceiver and source are {OTHER} holds the pairs that have no row.",
        COLLECTION,
        Column("grain", "VARCHAR", "week, month, quarter or year."),
        Column("period", "DATE", "First day of the period. Weeks start on Monday."),
        PERCEIVER,
        SOURCE,
        *CODES,
        Column("sentences", "BIGINT", "All the period's sentences in the frame: the denominator.", COUNT),
        Column("estimate", "DOUBLE", "The estimated share, from 0 to 1. method says how it was corrected.", SHARE),
        Column("low", "DOUBLE", "Lower end of the 95% interval. Null only where uncorrected.", SHARE),
        Column("high", "DOUBLE", "Upper end of the 95% interval.", SHARE),
        Column("method", "VARCHAR", "corrected, borrowed or uncorrected, as in series."),
        Column("expected", "DOUBLE", "The estimate as a count of sentences.", COUNT),
        Column("mean_probability", "DOUBLE", "The uncorrected share.", SHARE),
        Column("flagged", "BIGINT", "Flagged threats whose likeliest pair this is. 0 in the row of other.", COUNT),
        Column("exposure", "BIGINT", "Sentences of the period's documents in which both actors appear.", COUNT),
        Column("documents", "BIGINT", "All the period's documents.", COUNT),
        Column("labels", "BIGINT", "Random labels in the period that are used to correct the share.", COUNT),
        MODEL,
        key="collection grain period perceiver source",
        nullable="perceiver_ccode source_ccode low high",
    ),
    table(
        "dyad_years",
        "One row for each directed pair of states and year, over all loaded FRUS volumes. A year in which no document"
        " has both has no row: it is missing, not zero.",
        *DYAD_YEAR,
        key="perceiver_ccode source_ccode year",
        nullable="low high",
    ),
    table(
        "uncoded_dyad_years",
        "As dyad_years, for the pairs in which an actor has no code, such as a bloc or a state before its entry.",
        *DYAD_YEAR,
        key="perceiver source year",
        nullable="perceiver_ccode source_ccode low high",
    ),
)
