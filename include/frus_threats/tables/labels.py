"""Labels, and how they attach to the corpus."""

from frus_threats.tables.declare import (
    CONSTRUCT,
    COUNT,
    DOCUMENT,
    FINGERPRINT,
    POSITION,
    SHARE,
    VOLUME,
    Column,
    table,
    view,
)

VALUE = Column("value", "INTEGER", "1 for yes, 0 for no.", SHARE)
CODER = Column(
    "coder", "VARCHAR", "Who gave the label. The default labels, which are model-labelled, have default-model."
)
CODER_KIND = Column("coder_kind", "VARCHAR", "person or model. A person's label outranks a model's.")
OTHER_CODER = Column("other_coder", "VARCHAR", "The coder compared with.")
STRATUM = Column("stratum", "VARCHAR", "The default stratum, or the collection, that a random sentence was drawn from.")
GIVEN_DOCUMENT = Column("given_document", "VARCHAR", "The document's id when the label was given.")
GIVEN_AT = Column("given_at", "TIMESTAMP", "When the answer was given, in UTC. Null for a default label.")
TEXT = Column("text", "VARCHAR", "The sentence as the coder saw it. Null for a default label.")
DRAW = Column("draw", "VARCHAR", "The recorded draw through which the answer was given, if any.")
CODEBOOK_VERSION = Column(
    "codebook_version",
    "VARCHAR",
    "A hash of the codebook that the answer was given under. Null for a default label, and where it was not recorded.",
)
SUPERSEDED = Column(
    "superseded", "BOOLEAN", "Given under a codebook that has since been rewritten. It trains and corrects nothing."
)
LABEL = (
    CONSTRUCT,
    VALUE,
    CODER,
    CODER_KIND,
    Column(
        "sample",
        "VARCHAR",
        "How the sentence was chosen: random, enriched, uncertain, second_opinion, reading or imported. "
        "Only random may evaluate or estimate a rate.",
    ),
    STRATUM,
    Column(
        "inclusion_probability",
        "DOUBLE",
        "The sentence's chance of being drawn: in the default sample for a default label, else in the users' draws. "
        "label_coverage has the chance for both together.",
        SHARE,
    ),
    DRAW,
    GIVEN_AT,
    TEXT,
)

TABLES = (
    table(
        "constructs",
        "What can be labelled and measured.",
        CONSTRUCT,
        Column("codebook", "VARCHAR", "The definition that coders follow."),
        Column("words", "VARCHAR[]", "Search words that find the first sentences to label."),
        Column("built_in", "BOOLEAN", "False for a user's own construct."),
        Column("codebook_version", "VARCHAR", "A hash of the codebook, as in labels and label_history."),
        Column("superseded", "VARCHAR[]", "The versions whose labels no longer count. '' stands for no version."),
        Column("retired", "BOOLEAN", "True if it is no longer labelled or measured. Its labels stay."),
        key="construct",
    ),
    table(
        "given_labels",
        "The labels as they were given, whatever has become of their sentences. Query labels instead.",
        VOLUME,
        GIVEN_DOCUMENT,
        FINGERPRINT,
        *LABEL,
        CODEBOOK_VERSION,
        SUPERSEDED,
        key="volume given_document fingerprint construct coder",
        nullable="volume given_document stratum inclusion_probability draw given_at text codebook_version",
    ),
    table(
        "label_places",
        "Where each labelled sentence stands in the loaded text. Query labels instead.",
        VOLUME,
        GIVEN_DOCUMENT,
        FINGERPRINT,
        DOCUMENT,
        POSITION,
        key="volume given_document fingerprint",
    ),
    view(
        "labels",
        "Each coder's current label for a sentence and construct. The defaults are model-labelled.",
        VOLUME,
        DOCUMENT,
        FINGERPRINT,
        Column("position", "INTEGER", "The sentence that the label attaches to. Null if the label is unattached."),
        *LABEL,
        GIVEN_DOCUMENT,
        CODEBOOK_VERSION,
        SUPERSEDED,
    ),
    table(
        "label_history",
        "Every answer that users have given, with those since corrected or undone.",
        VOLUME,
        GIVEN_DOCUMENT,
        FINGERPRINT,
        CONSTRUCT,
        Column("value", "INTEGER", "1 for yes, 0 for no, null for a skip or where fields has the answer.", SHARE),
        CODER,
        Column("queue", "VARCHAR", "random, uncertain, second_opinion, imported, or reading (outside the queues)."),
        DRAW,
        GIVEN_AT,
        Column("undone_at", "TIMESTAMP", "When the coder took the answer back, in UTC."),
        Column("fields", "VARCHAR", "An answer that is not yes or no, as a JSON object."),
        CODEBOOK_VERSION,
        Column("uid", "VARCHAR", "Id of the answer, the same in every home that it is merged into."),
        SUPERSEDED,
    ),
    table(
        "random_draws",
        "The random draws that users have made.",
        Column("draw", "VARCHAR", "Id of the draw."),
        Column("frame", "VARCHAR", "Id of the set of sentences drawn from. Draws on one frame are pooled."),
        STRATUM,
        Column("sentences", "BIGINT", "Sentences in the frame.", COUNT),
        Column("seed", "BIGINT", "The seed that, with the frame, fixes the order."),
        Column("drawn_at", "TIMESTAMP", "When the draw was made, in UTC."),
        key="draw",
    ),
    table(
        "label_coverage",
        "The documents whose sentences could have been drawn for the random labels.",
        CONSTRUCT,
        VOLUME,
        DOCUMENT,
        Column("frames", "VARCHAR[]", "The default strata, and the frames of users' draws, that hold the document."),
        Column(
            "inclusion_probability", "DOUBLE", "A sentence's chance of being drawn from at least one of them.", SHARE
        ),
        Column(
            "left_out",
            "INTEGER",
            "Its sentences that joined the frame later, so no draw could pick them.",
            COUNT,
        ),
        Column(
            "people_inclusion_probability",
            "DOUBLE",
            "The same chance, counting only draws that people labelled.",
            SHARE,
        ),
        key="construct volume document",
    ),
    table(
        "memo_labels",
        "Model-labelled whole documents, a simple random sample.",
        VOLUME,
        DOCUMENT,
        Column("draw_order", "INTEGER", "Order in the draw, from 1."),
        Column("inclusion_probability", "DOUBLE", "The document's chance of being in the sample.", SHARE),
        Column("threat", "INTEGER", "1 if any passage shows a perceived threat."),
        Column("degree", "INTEGER", "The highest degree of any passage: 0 none, 1 concern, 2 danger."),
        Column("issued", "INTEGER", "1 if any passage makes, reports or proposes an issued threat."),
        Column("central", "INTEGER", "1 if a perceived threat is a main subject."),
        CODER,
        CODER_KIND,
    ),
    table(
        "agreement",
        "How far coders agree on the sentences that they share.",
        CONSTRUCT,
        Column("coder", "VARCHAR", "A coder, or (people) for all people together."),
        OTHER_CODER,
        Column("sentences", "INTEGER", "Sentences that both have labelled.", COUNT),
        Column("disagreements", "INTEGER", "Those on which they differ.", COUNT),
        Column("alpha", "DOUBLE", "Krippendorff's alpha. Null where all labels are the same, as it is then undefined."),
        key="construct coder other_coder",
        nullable="alpha",
    ),
    table(
        "disagreements",
        "The sentences on which two coders differ.",
        CONSTRUCT,
        VOLUME,
        DOCUMENT,
        FINGERPRINT,
        TEXT,
        CODER,
        VALUE,
        OTHER_CODER,
        Column("other_value", "INTEGER", "The other coder's label."),
    ),
)
