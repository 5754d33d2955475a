"""The figures of a report, and their files."""

from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from frus_threats.parallel import map_in_threads
from frus_threats.report.figures.choices import Choices
from frus_threats.report.figures.figure import Figure
from frus_threats.report.figures.scope import Scope
from frus_threats.report.formats import rows
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store


class Drawn(NamedTuple):
    name: str
    figure: Figure

    @property
    def data_uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.figure.content("svg")).decode()


@dataclass
class Gallery:
    store: Store
    tables: DuckDBPyConnection
    drawn: list[Drawn] = field(default_factory=list)

    def scope(self, **options: Any) -> Scope:
        choices = Choices().with_options(**options)
        return Scope(self.store, lambda sql, parameters: rows(self.tables, sql, *parameters), choices)

    def add(self, name: str, figure: Figure) -> Drawn:
        if self.store.settings.demo and DEMO_NOTICE not in figure.notes:
            figure.notes.insert(0, DEMO_NOTICE)
        self.drawn.append(Drawn(name, figure))
        return self.drawn[-1]

    def files(self) -> dict[str, bytes]:
        """In this process, since vl-convert's threads do not survive a fork."""
        wanted = {f"{name}.{kind}": (figure, kind) for kind in ("svg", "png") for name, figure in self.drawn}
        contents = map_in_threads(lambda each: Figure.content(*each), [*wanted.values()], self.store.settings.workers)
        return dict(zip(wanted, contents, strict=True))
