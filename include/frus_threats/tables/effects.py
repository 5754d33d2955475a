"""Seniority, and exchanges between governments."""

from frus_threats.tables.declare import COLLECTION, CONSTRUCT, COUNT, DOCUMENT, SHARE, VOLUME, Column, table, view
from frus_threats.tables.measure import INTERVAL, SENTENCES
from frus_threats.tables.models import MODEL

METHOD = Column("method", "VARCHAR", "corrected, borrowed or uncorrected, as in series.")
CHANNEL = Column("channel", "VARCHAR", "letter, or talk for one side's turn in a conversation.")
START = Column("position", "INTEGER", "The turn's first sentence. 0 for a letter, which is its whole document.")
SIDES = (
    Column("sender_country", "VARCHAR", "The side that wrote or spoke."),
    Column("recipient_country", "VARCHAR", "The side that was written to, or that spoke next."),
)

TABLES = (
    table(
        "seniority_effects",
        "How much more of a construct is in the words of a side's heads of government and cabinet members than in"
        " those of its other officials.",
        COLLECTION,
        CONSTRUCT,
        Column(
            "role",
            "VARCHAR",
            "Whose seniority: each sentence's speaker, talks included, or a written document's sender or recipient.",
        ),
        METHOD,
        Column("adjusted", "BOOLEAN", "Whether only documents of the same kind and year are compared."),
        Column("documents", "BIGINT", "Documents compared.", COUNT),
        Column("senior_documents", "BIGINT", "How many of those have a senior's sentences.", COUNT),
        Column("senior_share", "DOUBLE", "Share of the seniors' sentences, unadjusted."),
        Column("other_share", "DOUBLE", "Share of those of ambassadors, under secretaries and staff, unadjusted."),
        Column("effect", "DOUBLE", "Seniors' share minus the others'. The interval is clustered by document."),
        *INTERVAL,
        MODEL,
        Column("side", "VARCHAR", "The state whose officials are compared."),
        key="collection construct role side method adjusted",
    ),
    table(
        "exchanges",
        "Letters between governments and turns in talks, each with the other side's reply.",
        COLLECTION,
        VOLUME,
        DOCUMENT,
        Column("date", "DATE", "Date of the document."),
        *SIDES,
        Column("reply_volume", "VARCHAR", "Volume of the reply. Null if none came within 90 days, or in the talk."),
        Column("reply_document", "VARCHAR", "Document id of the reply."),
        Column("days_to_reply", "INTEGER", "Days to the reply.", COUNT),
        Column("last_before_reply", "BOOLEAN", "Whether the side wrote nothing more before the reply."),
        CHANNEL,
        START,
        Column("reply_position", "INTEGER", "The reply's position."),
        Column(
            "adversaries",
            "BOOLEAN",
            "Whether one side is the source of a quarter of the threats that the other perceives in this volume.",
        ),
        key="collection volume document position",
        nullable="date reply_volume reply_document days_to_reply last_before_reply reply_position",
    ),
    table(
        "exchange_scores",
        "Sentence scores pooled by letter or turn. Uncorrected.",
        COLLECTION,
        VOLUME,
        DOCUMENT,
        START,
        CONSTRUCT,
        MODEL,
        SENTENCES,
        Column("share", "DOUBLE", "Mean probability of the sentences.", SHARE),
        key="collection volume document position construct",
    ),
    view(
        "exchange_series",
        "What each side's letters to another show, by quarter. Uncorrected.",
        COLLECTION,
        CONSTRUCT,
        MODEL,
        *SIDES,
        Column("period", "DATE", "First day of the quarter."),
        Column("letters", "BIGINT", "Letters."),
        SENTENCES,
        Column("share", "DOUBLE", "Mean probability of their sentences."),
    ),
    table(
        "exchange_effects",
        "Between adversaries, how a construct's share in a reply varies with the share of issued threats before it.",
        COLLECTION,
        CONSTRUCT,
        Column("replier", "VARCHAR", "The side that replied, or all."),
        Column("adjusted", "BOOLEAN", "Whether the construct's share in the letter or turn before is held fixed."),
        Column("pairs", "BIGINT", "Pairs of a letter or turn and its reply.", COUNT),
        Column("slope", "DOUBLE", "Points of share in the reply for each point of issued threat before it."),
        *INTERVAL,
        MODEL,
        CHANNEL,
        METHOD,
        key="collection construct channel replier adjusted",
    ),
)
