"""What is measured from the scores."""

from frus_threats.tables.declare import Table

TABLES: tuple[Table, ...] = ()
