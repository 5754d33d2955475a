"""The models, and their scores."""

from frus_threats.tables.declare import CONSTRUCT, DOCUMENT, FINGERPRINT, POSITION, SHARE, VOLUME, Column, table

MODEL = Column("model_id", "VARCHAR", "The model, such as cascade-3fa2c1d0. It has one classifier for each construct.")
PROBABILITY = Column("probability", "FLOAT", "Calibrated probability that the sentence shows the construct.", SHARE)
PREDICTED = Column("predicted", "BOOLEAN", "Whether the probability reaches the model's threshold.")

TABLES = (
    table(
        "scores",
        "Each sentence's probability of showing each construct, by the classifier in use.",
        VOLUME,
        DOCUMENT,
        POSITION,
        FINGERPRINT,
        CONSTRUCT,
        MODEL,
        PROBABILITY,
        PREDICTED,
        key="volume document position construct",
    ),
    table(
        "models",
        "Every classifier trained, and whether it passed the gate: the test for going into use.",
        MODEL,
        CONSTRUCT,
        Column("decided_at", "TIMESTAMP", "When the gate decided on this construct's classifier, in UTC."),
        Column("decision", "VARCHAR", "accepted, refused, or unvalidated where there were too few labels to test."),
        Column("reason", "VARCHAR", "The decision in words."),
        Column("kind", "VARCHAR", "linear, or cascade where an encoder follows the linear model."),
        Column("encoder", "VARCHAR", "The pretrained encoder that was fine-tuned. Null for a linear model."),
        Column(
            "threshold", "DOUBLE", "The probability from which a sentence is predicted to show the construct.", SHARE
        ),
        Column("training_labels", "INTEGER", "Labels that the classifier was trained on."),
        Column("test_labels", "INTEGER", "Held-out random labels that the gate used."),
        Column("test_positives", "INTEGER", "How many of those are positive."),
        Column("average_precision", "DOUBLE", "Average precision on those labels, each counted once."),
        Column(
            "compared_with", "VARCHAR", "The earlier model that it was compared with. Null for a construct's first."
        ),
        Column("difference", "DOUBLE", "Average precision minus that of the earlier model."),
        Column("difference_low", "DOUBLE", "Lower end of its 95% interval, bootstrapped by document."),
        Column("difference_high", "DOUBLE", "Upper end of that interval."),
        Column("labels_hash", "VARCHAR", "Hash of the training and held-out labels, and of their text."),
        Column("settings", "VARCHAR", "The training settings, as JSON."),
        Column("code_version", "VARCHAR", "Hash of the code that made the classifier."),
        Column("codebook_version", "VARCHAR", "The construct's codebook when it was trained. Null if not recorded."),
        key="model_id construct",
        nullable="encoder average_precision compared_with difference difference_low difference_high codebook_version",
    ),
    table(
        "model_in_use",
        "One row: the model whose scores are in scores.",
        MODEL,
        Column("since", "TIMESTAMP", "When it took over, in UTC."),
        Column("pinned", "BOOLEAN", "Whether a user pinned it, so that no newer model replaces it."),
        key="model_id",
    ),
    table(
        "sealed_predictions",
        "The test set: scores beside the random labels of sealed documents, which never train or choose a model.",
        MODEL,
        CONSTRUCT,
        VOLUME,
        DOCUMENT,
        POSITION,
        FINGERPRINT,
        Column("stratum", "VARCHAR", "The frame of the label's random draw."),
        Column("inclusion_probability", "DOUBLE", "The sentence's chance of being in the random sample.", SHARE),
        Column("coder_kind", "VARCHAR", "person or model."),
        Column("value", "INTEGER", "The label: 1 for yes, 0 for no.", SHARE),
        PROBABILITY,
        PREDICTED,
        key="construct volume document position",
    ),
)
