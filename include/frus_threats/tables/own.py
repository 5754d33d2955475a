"""What comes with a user's own documents, and their events."""

from frus_threats.tables.corpus import PRECISION
from frus_threats.tables.declare import DOCUMENT, VOLUME, Column, table

TABLES = (
    table(
        "document_columns",
        "The columns of your own documents that `documents` has no place for: one row for each cell that is filled.",
        VOLUME,
        DOCUMENT,
        Column("name", "VARCHAR", "The column's header, in lower case and with underscores for spaces."),
        Column("value", "VARCHAR", "The cell, as text. A country has its standard name."),
        key="volume document name",
    ),
    table(
        "document_faults",
        "What is wrong with each row or file of your own documents that did not load cleanly.",
        VOLUME,
        Column("place", "VARCHAR", "The file, and the row if it is a sheet."),
        Column("fault", "VARCHAR", "What is wrong."),
        Column("outcome", "VARCHAR", "left_out, last_good_version (which stays in its place) or loaded."),
    ),
    table(
        "events",
        "Your dated events, for figures and for estimates before and after.",
        Column("timeline", "VARCHAR", "The name of the sheet of events in the collections file."),
        Column("date", "DATE", "The day, or the first day of the month or year."),
        PRECISION,
        Column("name", "VARCHAR", "What happened."),
        key="timeline date name",
    ),
)
