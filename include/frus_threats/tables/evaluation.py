"""How well the models do."""

from frus_threats.tables.declare import COLLECTION, CONSTRUCT, DOCUMENT, FINGERPRINT, VOLUME, Column, table, view

RUN = Column("run_id", "VARCHAR", "The run that computed the row.")
LABELLED = Column("collection", "VARCHAR", "Whose labels were scored.")
MODEL = Column("model", "VARCHAR", "The model, such as naive_bayes, svm or always_no.")
INTERVAL = (
    Column("low", "DOUBLE", "Lower end of the 95% interval, where there is one."),
    Column("high", "DOUBLE", "Upper end of the 95% interval."),
)
RESULT = (
    RUN,
    Column("finished_at", "TIMESTAMP", "When the run finished, in UTC."),
    Column("experiment", "VARCHAR", "The experiment, such as paper_cv."),
    LABELLED,
    CONSTRUCT,
    MODEL,
    Column("variant", "VARCHAR", "The setting that an experiment varies. Null where it varies none."),
    Column("fold", "INTEGER", "The fold, from 1. Null for all folds together."),
    Column("metric", "VARCHAR", "accuracy, precision, recall, f1 and so on."),
    Column("value", "DOUBLE", "The metric's value."),
    *INTERVAL,
)
REPRODUCTION = (RUN, LABELLED, CONSTRUCT)
IN_PAPER = (
    Column("number", "INTEGER", "Order in the report."),
    Column("source", "VARCHAR", "The section, footnote, table or figure of the paper."),
)
OURS = (Column("quantity", "VARCHAR", "What we measured."), Column("value", "DOUBLE", "Our value."), *INTERVAL)
PREDICTION = (
    *REPRODUCTION,
    Column("folds", "VARCHAR", "plain, as in the paper, or grouped by document."),
    MODEL,
    Column("fold", "INTEGER", "The fold that held the sentence out, from 1."),
    VOLUME,
    DOCUMENT,
    FINGERPRINT,
    Column("text", "VARCHAR", "The sentence, as it was scored."),
    Column("coder_kind", "VARCHAR", "Who labelled it: person or model."),
    Column("value", "INTEGER", "The label: 1 for yes, 0 for no."),
    Column("predicted", "BOOLEAN", "Whether the score is above 0."),
    Column("score", "DOUBLE", "Log odds for naive_bayes; the decision function for svm."),
)

TABLES = (
    table(
        "results",
        "Metrics of every experiment. Rows are only ever added.",
        *RESULT,
        key="run_id experiment collection construct model variant fold metric",
        nullable="variant fold value low high",
    ),
    view("latest_results", "The newest run of each experiment, for each collection and construct.", *RESULT),
    table(
        "paper_collections",
        "The paper's Table 1 beside ours, and the volumes behind each count.",
        COLLECTION,
        Column("volume", "VARCHAR", "The volume. Null for the whole collection."),
        Column("documents", "INTEGER", "Documents, editorial notes included. Null if the collection is not loaded."),
        Column("sentences", "INTEGER", "Sentences in the frame."),
        Column("stems", "INTEGER", "Distinct stems of those sentences."),
        Column("paper_documents", "INTEGER", "The paper's count of documents."),
        Column("paper_sentences", "INTEGER", "The paper's count of sentences."),
        Column("paper_stems", "INTEGER", "The paper's count of distinct tokens."),
        key="collection volume",
        nullable="volume documents sentences stems paper_documents paper_sentences paper_stems",
    ),
    table(
        "paper_numbers",
        "Each number in the paper's text, beside ours. The paper's are always of threat in its Berlin labels.",
        *REPRODUCTION,
        *IN_PAPER,
        *OURS,
        Column("paper_from", "DOUBLE", "The paper's value, or the lower end of the range that it gives."),
        Column("paper_to", "DOUBLE", "The same value, or the upper end."),
        key="run_id number",
        nullable="value low high",
    ),
    table(
        "paper_claims",
        "Each claim of the paper, as a range that a quantity must lie in, with a verdict.",
        *REPRODUCTION,
        *IN_PAPER,
        Column("claim", "VARCHAR", "The claim, in our words."),
        *OURS,
        Column("at_least", "DOUBLE", "The lowest value at which the claim holds. Null for no limit."),
        Column("at_most", "DOUBLE", "The highest value at which it holds. Null for no limit."),
        Column("verdict", "VARCHAR", "supported (the interval is inside the range), contradicted or inconclusive."),
        key="run_id number",
        nullable="value low high at_least at_most",
    ),
    table(
        "paper_stems",
        "The paper's Table 2 beside ours: the 35 most informative stems.",
        *REPRODUCTION,
        MODEL,
        Column("ranking", "VARCHAR", "What the stems are ordered by: frequency among positives, log odds or weight."),
        Column("rank", "INTEGER", "1 for the most informative."),
        Column("stem", "VARCHAR", "Our stem. Null where fewer stems speak for yes."),
        Column("value", "DOUBLE", "Its share of the positive sentences, log odds ratio or weight."),
        Column("in_paper", "BOOLEAN", "Whether it is anywhere in the paper's list for the model."),
        Column("paper_stem", "VARCHAR", "The paper's stem at this rank."),
        key="run_id model ranking rank",
        nullable="stem value in_paper paper_stem",
    ),
    table(
        "paper_differences",
        "Paired differences between two models, or two settings of one, on the same sentences.",
        *REPRODUCTION,
        Column("experiment", "VARCHAR", "The experiment, as in results."),
        MODEL,
        Column("variant", "VARCHAR", "Its setting, as in results."),
        Column("baseline", "VARCHAR", "What is subtracted: a model, a variant, or default for the paper's settings."),
        Column("metric", "VARCHAR", "accuracy, precision, recall, f1 or average_precision."),
        Column("value", "DOUBLE", "The difference."),
        *INTERVAL,
        key="run_id experiment collection model variant baseline metric",
        nullable="variant low high",
    ),
    view(
        "paper_learning_curves",
        "The points of the paper's Figures 1 to 3, on a 70/30 holdout.",
        *REPRODUCTION,
        MODEL,
        Column("training_size", "INTEGER", "Sentences trained on: the paper's m."),
        Column("training_error", "DOUBLE", "Share of those that the model gets wrong."),
        Column("test_error", "DOUBLE", "Share of the test sentences that it gets wrong."),
        Column("true_positives", "INTEGER", "Positive test sentences that it flags."),
        Column("false_positives", "INTEGER", "Negative test sentences that it flags."),
        Column("test_positives", "INTEGER", "Positive test sentences."),
        Column("f1", "DOUBLE", "F1 on the test sentences."),
        *INTERVAL,
    ),
    table("paper_predictions", "The out-of-fold prediction of the paper's models for each label.", *PREDICTION),
    view(
        "paper_errors",
        "The out-of-fold predictions that differ from their label.",
        *PREDICTION,
        Column("url", "VARCHAR", "Address of the document."),
    ),
)
