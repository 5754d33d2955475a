"""How the model in use errs: all that an estimate needs beside the scores."""

from frus_threats.tables.declare import CONSTRUCT, COUNT, DOCUMENT, FINGERPRINT, SHARE, VOLUME, Column, table
from frus_threats.tables.models import MODEL

STANDARD = Column("standard", "VARCHAR", "Whose labels the fit corrects to: everyone, or people alone.")
ORDINAL = Column("ordinal", "INTEGER", "Order of the row in its fit.", COUNT)

TABLES = (
    table(
        "error_labels",
        "Each labelled sentence beside its score and the error model's covariates.",
        CONSTRUCT,
        STANDARD,
        ORDINAL,
        VOLUME,
        DOCUMENT,
        Column("position", "INTEGER", "Order of the sentence in its document. Null if it is used only for the fit."),
        FINGERPRINT,
        Column("value", "INTEGER", "1 for yes, 0 for no. Null for a label that only predicts.", SHARE),
        Column(
            "probability",
            "DOUBLE",
            "The score: out of fold if `selected`. A label that only predicts is averaged in.",
            SHARE,
        ),
        Column("corrects", "BOOLEAN", "Whether the fit uses it: it is random, and did not train the classifier."),
        Column("selected", "BOOLEAN", "Whether it is your own and not random. It then only bounds an estimate."),
        Column("inclusion_probability", "DOUBLE", "Its chance of being drawn, if it was drawn by itself.", SHARE),
        Column("coder_kind", "VARCHAR", "person or model."),
        Column("archive", "VARCHAR", "The volume, if it is from outside FRUS."),
        Column("month", "VARCHAR", "The document's month, as 1961-08, or undated."),
        Column("kind", "VARCHAR", "The document's kind."),
        Column("agency", "VARCHAR", "The speaker's agency, or unknown."),
        Column("side", "VARCHAR", "The speaker's side: United States, foreign or unknown."),
        Column("context", "DOUBLE", "The document's mean score, in log odds."),
        MODEL,
        key="construct standard ordinal",
        nullable="position value inclusion_probability archive",
    ),
    table(
        "error_effects",
        "How far labels depart from scores, in log odds. A construct with too few random labels has no rows.",
        CONSTRUCT,
        STANDARD,
        ORDINAL,
        Column("term", "VARCHAR", "document, month, year, volume, decade, kind, agency, side, archive or coefficient."),
        Column("level", "VARCHAR", "Which document, month and so on."),
        Column("effect", "DOUBLE", "Posterior mean. Above 0, the labels find more than the scores."),
        Column("variance", "DOUBLE", "Posterior variance, given the effects that volumes share. 0 for those.", COUNT),
        Column("spread", "DOUBLE", "Standard deviation of the term's effects, or a coefficient's prior one.", COUNT),
        MODEL,
        key="construct standard ordinal",
    ),
)
