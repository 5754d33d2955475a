"""The separately keyed parts of the measurements, and the records that they are made from.

A part's kind is the name of a module here, whose `refresh(store, part)` puts the part's record and says whether
anything was computed.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from frus_threats.store import Record, Store, digest


@dataclass(frozen=True)
class Part:
    kind: str
    # A volume, a construct or a collection, by kind.
    subject: str
    records: list[Record]
    # Volumes that have no scores yet. The part keeps its old rows, since a measure of the rest would mislead.
    waits_for: Sequence[str] = ()
    key: str = ""
    code: str = ""

    @property
    def name(self) -> str:
        return f"measure/{self.kind}/{self.subject}"

    def keyed(self, key: str, code: str) -> "Part":
        return replace(self, key=key, code=code)

    def input(self, name: str) -> Record | None:
        return next((record for record in self.records if record.name == name), None)

    def keep_if_made_from(self, store: Store, *content: object) -> tuple[bool, str]:
        """For a part whose records also change in ways that it does not feel: whether its output stands, and the
        hash to store as `measured_from` if not."""
        made_from, last = digest(self.code, *content), store.record(self.name)
        if last and last.info.get("measured_from") == made_from:
            store.commit(replace(last, key=self.key))
            return True, made_from
        return False, made_from


class Inputs:
    """The live records at one moment."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._records = {record.name: record for record in store.live()}
        self._holding: dict[str, dict[str, Record]] = defaultdict(dict)
        for record in self._records.values():
            for table in record.tables if record.volume else ():
                self._holding[table][str(record.volume)] = record

    def named(self, name: str) -> list[Record]:
        return [self._records[name]] if name in self._records else []

    def under(self, prefix: str) -> list[Record]:
        return [record for name, record in self._records.items() if name.startswith(prefix)]

    def volumes_with(self, table: str) -> list[str]:
        return sorted(self._holding[table])

    def of(self, volumes: Iterable[str], *tables: str) -> list[Record]:
        """The records that hold these volumes' rows of these tables."""
        found = (self._holding[table].get(volume) for volume in volumes for table in tables)
        return list({record.name: record for record in found if record}.values())

    def unscored(self, volumes: Iterable[str]) -> list[str]:
        with_text = (str(record.volume) for record in self.of(volumes, "sentences") if record.info["sentences"])
        return [volume for volume in with_text if volume not in self._holding["document_scores"]]
