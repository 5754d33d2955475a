"""How a table is declared. Schemas, database comments and the data dictionary all come from this."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

SqlType = Literal["VARCHAR", "VARCHAR[]", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP"]


class Column(NamedTuple):
    name: str
    type: SqlType
    meaning: str


@dataclass(frozen=True)
class Table:
    name: str
    meaning: str
    columns: tuple[Column, ...]
    # A view has no files: its query is sql/views/<name>.sql, over the tables and views declared before it.
    is_view: bool = False

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]


def table(name: str, meaning: str, *columns: Column) -> Table:
    return Table(name, meaning, columns)


def view(name: str, meaning: str, *columns: Column) -> Table:
    return Table(name, meaning, columns, is_view=True)


VOLUME = Column("volume", "VARCHAR", "Volume id, such as frus1961-63v15.")
DOCUMENT = Column("document", "VARCHAR", "Document id within the volume, such as d52.")
POSITION = Column("position", "INTEGER", "Order of the sentence in its document.")
FINGERPRINT = Column("fingerprint", "VARCHAR", "Hash of the sentence's letters and digits, by which labels attach.")
COLLECTION = Column("collection", "VARCHAR", "Collection name, such as berlin.")
CONSTRUCT = Column("construct", "VARCHAR", "What is measured: threat, danger, issued, or a user's own.")
