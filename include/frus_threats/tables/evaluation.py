"""How well the models do."""

from frus_threats.tables.declare import CONSTRUCT, Column, table

TABLES = (
    table(
        "results",
        "Metrics of every experiment. Rows are only ever added.",
        Column("run_id", "VARCHAR", "The run that computed the row."),
        Column("finished_at", "TIMESTAMP", "When the run finished, in UTC."),
        Column("experiment", "VARCHAR", "The experiment, such as paper_cv."),
        Column("collection", "VARCHAR", "Whose labels were scored."),
        CONSTRUCT,
        Column("model", "VARCHAR", "The model, such as naive_bayes, svm or always_no."),
        Column("variant", "VARCHAR", "The setting that an experiment varies. Null where it varies none."),
        Column("fold", "INTEGER", "The fold. Null for all folds together."),
        Column("metric", "VARCHAR", "accuracy, precision, recall, f1 and so on."),
        Column("value", "DOUBLE", "The metric's value."),
        Column("low", "DOUBLE", "Lower end of the 95% interval, where there is one."),
        Column("high", "DOUBLE", "Upper end of the 95% interval."),
    ),
)
