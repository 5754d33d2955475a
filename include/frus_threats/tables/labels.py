"""Labels, and how they attach to the corpus."""

from frus_threats.tables.declare import CONSTRUCT, DOCUMENT, FINGERPRINT, VOLUME, Column, table

TABLES = (
    table(
        "labels",
        "Each coder's current label for a sentence and construct. The defaults are model-labelled.",
        VOLUME,
        DOCUMENT,
        FINGERPRINT,
        Column("position", "INTEGER", "The sentence that the label attaches to. Null if it finds none."),
        CONSTRUCT,
        Column("value", "INTEGER", "1 for yes, 0 for no."),
        Column("coder", "VARCHAR", "Who gave the label."),
        Column("coder_kind", "VARCHAR", "person or model. A person's label outranks a model's."),
        Column("sample", "VARCHAR", "How the sentence was chosen. Only random may evaluate or estimate a rate."),
        Column("stratum", "VARCHAR", "The frame of a random draw."),
        Column("inclusion_probability", "DOUBLE", "The sentence's chance of being in the random sample."),
    ),
)
