"""Who fears whom."""

from frus_threats.tables.declare import COUNT, DOCUMENT, FINGERPRINT, POSITION, SHARE, VOLUME, Column, table

UNKNOWN, NONE, NON_STATE = "unknown", "none", "non-state"
DOMAINS = ("nuclear", "military", "subversion", "economic", "political")
LEAST_SCORE, LEAST_PAIR_PROBABILITY = 0.003, 0.01

PERCEIVER = Column("perceiver", "VARCHAR", "Who feels the threat: an actor, non-state or unknown.")
SOURCE = Column("source", "VARCHAR", "Who is feared: an actor, non-state, unknown, or none if no actor causes it.")
DOMAIN = Column("domain", "VARCHAR", "nuclear, military, subversion, economic or political.")

TABLES = (
    table(
        "attributions",
        "The likeliest answer for each sentence of the frame that may be a threat: one whose threat score is"
        f" {LEAST_SCORE} or more. Every probability supposes that the sentence is a threat.",
        VOLUME,
        DOCUMENT,
        POSITION,
        PERCEIVER,
        SOURCE,
        DOMAIN,
        Column("pair_probability", "FLOAT", "Probability that perceiver and source are both right.", SHARE),
        Column("perceiver_probability", "FLOAT", "Probability that the perceiver is right.", SHARE),
        Column("source_probability", "FLOAT", "Probability that the source is right.", SHARE),
        Column("domain_probability", "FLOAT", "Probability that the domain is right.", SHARE),
        Column("answered_by", "VARCHAR", "model, or user for a correction. A correction's probabilities are 1."),
        key="volume document position",
    ),
    table(
        "pair_probabilities",
        f"The pairs that each attributed sentence may be about. Those under {LEAST_PAIR_PROBABILITY} are left out.",
        VOLUME,
        DOCUMENT,
        POSITION,
        PERCEIVER,
        SOURCE,
        Column("probability", "FLOAT", "Probability of the pair, if the sentence is a threat.", SHARE),
        key="volume document position perceiver source",
    ),
    table(
        "pair_scores",
        "The threats of each directed pair, pooled by document.",
        VOLUME,
        DOCUMENT,
        PERCEIVER,
        SOURCE,
        Column("expected", "DOUBLE", "Sum over sentences of the threat score times the pair's probability.", COUNT),
        key="volume document perceiver source",
    ),
    table(
        "document_actors",
        "The actors that appear in each document: those that it refers to, and the sides that speak or are spoken to.",
        VOLUME,
        DOCUMENT,
        Column("actor", "VARCHAR", "As in attributions. An official's name stands for their state."),
        key="volume document actor",
    ),
    table(
        "attribution_labels",
        "The labelled threats, each with one answer. A user's correction replaces a default label.",
        VOLUME,
        DOCUMENT,
        POSITION,
        FINGERPRINT,
        PERCEIVER,
        SOURCE,
        DOMAIN,
        Column("sample", "VARCHAR", "random_threat, enriched, or correction for a sentence with no default label."),
        Column("coder", "VARCHAR", "Who gave the answer."),
        Column("coder_kind", "VARCHAR", "person or model."),
        key="volume document position",
    ),
)
