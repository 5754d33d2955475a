"""The regime of each week, and forecasts."""

from frus_threats.tables.attributions import PERCEIVER, SOURCE
from frus_threats.tables.declare import COLLECTION, CONSTRUCT, COUNT, SHARE, Column, table, view
from frus_threats.tables.models import MODEL

WEEK = Column("period", "DATE", "Monday of the week. A week with no sentences has no row.")
STATE = (
    WEEK,
    Column("state", "INTEGER", "0 for calm, 1 for normal, 2 for tense and 3 for crisis."),
    Column("probability", "DOUBLE", "Smoothed probability of the state, given all weeks.", SHARE),
    Column("filtered", "DOUBLE", "Its probability given this week and earlier ones only.", SHARE),
    Column("most_likely", "BOOLEAN", "Whether this state has the week's highest smoothed probability."),
    Column(
        "state_name",
        "VARCHAR",
        "calm: under 0.7 times the series' normal share. tense: from 1.4 times it, and 2 points above. "
        "crisis: from 1.75 times it, and 5 points above. Otherwise normal.",
    ),
    Column("state_share", "DOUBLE", "The mean of the state's fixed levels, weighted by the weeks at each.", SHARE),
    MODEL,
)

TABLES = (
    table(
        "regimes",
        "The hidden Markov model's states: one row for each week and state.",
        COLLECTION,
        CONSTRUCT,
        *STATE,
        key="collection construct period state",
    ),
    table(
        "dyad_regimes",
        "The same for the threats of each collection's ten leading pairs, of those with 20 expected threats or more.",
        COLLECTION,
        PERCEIVER,
        SOURCE,
        *STATE,
        key="collection perceiver source period state",
    ),
    table(
        "regime_fits",
        "The fit behind each series' regimes, beside that of a single state.",
        COLLECTION,
        CONSTRUCT,
        Column("states", "INTEGER", "Number of states."),
        Column("bic", "DOUBLE", "BIC, of the quasi-likelihood. If a single state's is lower, the regimes are faint."),
        Column("chosen", "BOOLEAN", "Whether this fit is the one in regimes."),
        Column("week_correlation", "DOUBLE", "Correlation of two sentences of a week, from its level.", SHARE),
        Column("document_correlation", "DOUBLE", "Over-dispersion shared by the sentences of a document.", SHARE),
        MODEL,
        Column("normal_share", "DOUBLE", "The series' normal share: that of its median week.", SHARE),
        key="collection construct states",
    ),
    table(
        "forecasts",
        "One-step forecasts of a week's mean probability, by models fitted on earlier weeks only.",
        COLLECTION,
        CONSTRUCT,
        WEEK,
        Column("sentences", "BIGINT", "Sentences in the frame: the denominator.", COUNT),
        Column("observed", "DOUBLE", "The week's share.", SHARE),
        Column("forecast", "DOUBLE", "The hidden Markov model's forecast.", SHARE),
        Column("last_period", "DOUBLE", "The share in the last week that had sentences.", SHARE),
        Column("earlier_mean", "DOUBLE", "The share in all earlier weeks together.", SHARE),
        Column("fitted_before", "DATE", "The model's parameters come from weeks before this."),
        MODEL,
        Column("recent_mean", "DOUBLE", "The share in the last 13 weeks that had sentences.", SHARE),
        key="collection construct period",
    ),
    view(
        "forecast_errors",
        "Root mean squared errors of the forecasts and of three simple rules, with weeks weighted by their sentences.",
        COLLECTION,
        CONSTRUCT,
        MODEL,
        Column("weeks", "BIGINT", "Weeks forecast."),
        Column("forecast", "DOUBLE", "Error of the hidden Markov model."),
        Column("last_period", "DOUBLE", "Error of predicting the last period's share."),
        Column("earlier_mean", "DOUBLE", "Error of predicting the mean so far."),
        Column("recent_mean", "DOUBLE", "Error of predicting the mean of the last 13 weeks."),
        Column(
            "skill", "DOUBLE", "Share of the best rule's squared error that the forecast removes. Below 0 is worse."
        ),
    ),
)
