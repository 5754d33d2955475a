"""How a table is declared. Schemas, checks, database comments and the data dictionary all come from this."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from frus_threats.settings import SQL

SqlType = Literal["VARCHAR", "VARCHAR[]", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP"]


class Column(NamedTuple):
    name: str
    type: SqlType
    meaning: str
    # The least and the greatest value allowed. None for no limit.
    between: tuple[float | None, float | None] | None = None


SHARE, COUNT = (0, 1), (0, None)


@dataclass(frozen=True)
class Table:
    name: str
    meaning: str
    columns: tuple[Column, ...]
    # The columns whose values no two rows share.
    key: tuple[str, ...] = ()
    # The only columns that may be null.
    nullable: tuple[str, ...] = ()
    # A view has no files: its query is over the tables and views declared before it.
    is_view: bool = False

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def query(self) -> str:
        return (SQL / "views" / f"{self.name}.sql").read_text(encoding="utf-8") if self.is_view else ""


def table(name: str, meaning: str, *columns: Column, key: str = "", nullable: str = "") -> Table:
    """`key` and `nullable` are names of columns, separated by spaces."""
    return Table(name, meaning, columns, tuple(key.split()), tuple(nullable.split()))


def view(name: str, meaning: str, *columns: Column) -> Table:
    return Table(name, meaning, columns, is_view=True)


VOLUME = Column("volume", "VARCHAR", "Volume id, such as frus1961-63v15.")
DOCUMENT = Column("document", "VARCHAR", "Document id within the volume, such as d52.")
POSITION = Column("position", "INTEGER", "Order of the sentence in its document.")
FINGERPRINT = Column("fingerprint", "VARCHAR", "Hash of its letters and digits, by which a label finds the sentence.")
COLLECTION = Column("collection", "VARCHAR", "Collection name, such as berlin.")
CONSTRUCT = Column("construct", "VARCHAR", "What is measured: threat, danger, issued, or a user's own.")
