"""What is measured from the scores."""

from frus_threats.tables.declare import COLLECTION, CONSTRUCT, COUNT, DOCUMENT, SHARE, VOLUME, Column, table, view
from frus_threats.tables.models import MODEL

SENTENCES = Column("sentences", "BIGINT", "Sentences in the frame: the denominator.", COUNT)
FLAGGED = Column("flagged", "BIGINT", "Those that the model predicts to show the construct.", COUNT)
EXPECTED = Column("expected", "DOUBLE", "Sum of all the sentences' scores: how many should show the construct.", COUNT)
INTERVAL = (
    Column("low", "DOUBLE", "Lower end of the 95% interval."),
    Column("high", "DOUBLE", "Upper end of the 95% interval."),
)

TABLES = (
    table(
        "document_scores",
        "Sentence scores pooled by document, from the model in use.",
        VOLUME,
        DOCUMENT,
        CONSTRUCT,
        MODEL,
        SENTENCES,
        FLAGGED,
        EXPECTED,
        Column("share", "DOUBLE", "Mean probability of the sentences.", SHARE),
        Column("highest", "DOUBLE", "Highest probability of a sentence.", SHARE),
        key="volume document construct",
    ),
    table(
        "mention_scores",
        "The scores of the sentences that mention a state or bloc, pooled by document.",
        VOLUME,
        DOCUMENT,
        Column("actor", "VARCHAR", "As in mentions. A mention does not show who is feared."),
        CONSTRUCT,
        MODEL,
        SENTENCES,
        FLAGGED,
        EXPECTED,
        key="volume document actor construct",
    ),
    view(
        "document_rankings",
        "Each collection's documents, ranked for each construct.",
        COLLECTION,
        CONSTRUCT,
        MODEL,
        VOLUME,
        DOCUMENT,
        SENTENCES,
        EXPECTED,
        Column("score", "DOUBLE", "The share, with 20 average sentences added, so that a brief note does not lead."),
        Column("rank", "BIGINT", "Rank by score, from 1."),
    ),
    table(
        "series",
        "The share of sentences that show a construct, by period. A period with no sentences has no row.",
        COLLECTION,
        CONSTRUCT,
        Column("grain", "VARCHAR", "week, month, quarter or year."),
        Column("period", "DATE", "First day of the period. Weeks start on Monday."),
        SENTENCES,
        Column("estimate", "DOUBLE", "The estimated share, from 0 to 1. method says how it was corrected.", SHARE),
        Column("low", "DOUBLE", "Lower end of the 95% interval. Null only where uncorrected.", SHARE),
        Column("high", "DOUBLE", "Upper end of the 95% interval.", SHARE),
        Column(
            "method",
            "VARCHAR",
            "corrected: by the error model, with 100 or more random labels of the period's own. borrowed: by the same"
            " model, from the labels of other periods. uncorrected: the mean probability, for want of labels.",
        ),
        Column("reason", "VARCHAR", "Why the period is borrowed or uncorrected."),
        Column("documents", "BIGINT", "Documents behind the sentences.", COUNT),
        Column("volumes", "VARCHAR", "Their volumes, separated by spaces."),
        FLAGGED,
        Column("mean_probability", "DOUBLE", "The uncorrected share: the mean score of the sentences.", SHARE),
        Column("frame_share", "DOUBLE", "Share of the sentences that a random draw could have picked.", SHARE),
        Column("labels", "BIGINT", "Random labels in the period that the model has not trained on.", COUNT),
        Column("positives", "BIGINT", "How many of those are positive.", COUNT),
        Column("labelled_by", "VARCHAR", "Who gave the period's own labels: model, person or both."),
        Column("labels_only_low", "DOUBLE", "Where corrected, the interval's lower end from the labels alone.", SHARE),
        Column("labels_only_high", "DOUBLE", "The upper end of that interval.", SHARE),
        MODEL,
        Column("expected", "DOUBLE", "How many sentences show the construct: estimate times sentences.", COUNT),
        Column(
            "design_estimate", "DOUBLE", "Where corrected, the design-based share, by the period's own labels.", SHARE
        ),
        Column("design_low", "DOUBLE", "Lower end of its 95% interval, which rests on the random draw alone.", SHARE),
        Column("design_high", "DOUBLE", "Upper end of that interval.", SHARE),
        Column("disagrees", "BOOLEAN", "Whether estimate lies outside that interval."),
        key="collection construct grain period",
        nullable="low high reason labelled_by labels_only_low labels_only_high"
        " design_estimate design_low design_high disagrees",
    ),
    view(
        "volume_spans",
        "The dates that each volume covers in each collection. A jump in a series at one of them may be the editors'.",
        COLLECTION,
        VOLUME,
        Column("documents", "BIGINT", "Dated documents."),
        Column("first_date", "DATE", "Date of the earliest."),
        Column("last_date", "DATE", "Date of the latest."),
    ),
)
