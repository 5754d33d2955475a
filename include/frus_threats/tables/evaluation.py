"""How well the models do."""

from frus_threats.tables.declare import CONSTRUCT, Column, table, view

LABELLED = Column("collection", "VARCHAR", "Whose labels were scored.")
MODEL = Column("model", "VARCHAR", "The model, such as naive_bayes, svm or always_no.")
INTERVAL = (
    Column("low", "DOUBLE", "Lower end of the 95% interval, where there is one."),
    Column("high", "DOUBLE", "Upper end of the 95% interval."),
)
RESULT = (
    Column("run_id", "VARCHAR", "The run that computed the row."),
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

TABLES = (
    table("results", "Metrics of every experiment. Rows are only ever added.", *RESULT),
    view("latest_results", "The newest run of each experiment, for each collection and construct.", *RESULT),
)
