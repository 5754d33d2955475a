"""A sheet of events, each a date and a name."""

from typing import Any

from frus_threats.archives.own.dates import DateReader, first_day
from frus_threats.archives.own.records import Fault
from frus_threats.archives.own.sheet import sheet_rows
from frus_threats.archives.own.texts import one_line
from frus_threats.collections import OwnFiles


def read_events(timeline: str, files: OwnFiles) -> tuple[list[dict[str, Any]], list[Fault]]:
    """Rows of `events`, and the rows of the sheet that are left out."""
    rows = sheet_rows(files.path, files, ["name", "date"])
    dates = DateReader({row.cells.get("date", ""): row.place for row in rows if row.cells}, files)
    events, faults = {}, []
    for row in rows:
        try:
            if row.cells is None:
                raise ValueError(row.fault)
            date, precision = first_day(dates.read(row.cells.get("date", "")))
            if not (name := one_line(row.cells.get("name", ""))) or not date:
                raise ValueError(f"has no {'date' if name else 'name'}.")
            events[date, name] = {"timeline": timeline, "date": date, "date_precision": precision, "name": name}
        except ValueError as error:
            faults.append(Fault(row.place, str(error)))
    return [events[key] for key in sorted(events)], faults
