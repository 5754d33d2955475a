"""The models, and their scores."""

from frus_threats.tables.declare import Table

TABLES: tuple[Table, ...] = ()
