"""What the pipeline did."""

from frus_threats.tables.declare import COLLECTION, DOCUMENT, VOLUME, Column, table, view

# These say how the pipeline ran, and may name a user's folders. Reports and releases leave them out.
LOGS = {"refreshes", "checks", "volume_states", "document_faults"}
TABLES = (
    table(
        "collections",
        "The documents that belong to each collection.",
        COLLECTION,
        VOLUME,
        DOCUMENT,
        key="collection volume document",
    ),
    view(
        "collection_sizes",
        "How much each collection holds.",
        COLLECTION,
        Column("volumes", "BIGINT", "Volumes with a document in the collection."),
        Column("documents", "BIGINT", "Documents, editorial notes included."),
        Column("sentences", "BIGINT", "Sentences in the frame."),
        Column("first_date", "DATE", "Date of the earliest document."),
        Column("last_date", "DATE", "Date of the latest document."),
    ),
    table(
        "volume_states",
        "What became of each volume that was asked for.",
        VOLUME,
        Column("state", "VARCHAR", "loaded, no_documents, missing (from the source), withdrawn or set_aside."),
        Column("reason", "VARCHAR", "Why the volume is not simply loaded."),
        Column("sha256", "VARCHAR", "Hash of the raw file behind the rows in the database, if there are any."),
        key="volume",
        nullable="reason sha256",
    ),
    table(
        "checks",
        "The outcome of each check on the newest version of each volume.",
        VOLUME,
        Column("name", "VARCHAR", "The check."),
        Column("outcome", "VARCHAR", "passed, warned or failed. A failure sets the volume aside."),
        Column("observed", "DOUBLE", "The measured value."),
        Column("allowed", "DOUBLE", "The highest value that passes."),
        key="volume name",
    ),
    table(
        "refreshes",
        "The outcome of each step of each refresh, also when nothing had changed.",
        Column("run_id", "VARCHAR", "Airflow's id of the run."),
        Column("step", "VARCHAR", "The task."),
        Column("finished_at", "TIMESTAMP", "When it finished, in UTC."),
        Column("outcome", "VARCHAR", "What it did, or why it did nothing."),
    ),
)
