"""Rows for the templates, and numbers as they print them."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection

if TYPE_CHECKING:
    import pandas as pd

MISSING = "–"
# Their values are our own names, such as editorial_note. Any other value is a user's, and is printed as it is.
CODED_COLUMNS = ("kind", "seniority", "domain", "voice")
VOLUME_ID = re.compile(r"frus(\d{4}(?:-\d\d)?)v(e?)0*(\d+)(?:p(\d))?")


def rows(files: DuckDBPyConnection, query: str, *parameters: object) -> list[dict[str, Any]]:
    result = files.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """With None for what is missing."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def number(value: float | None, decimals: int = 0) -> str:
    if value is None or math.isnan(value):
        return MISSING
    return f"{value:z,.{decimals}f}".replace("-", "−")


def percent(value: float | None, decimals: int = 1) -> str:
    text = number(None if value is None else 100 * value, decimals)
    return text if text == MISSING else f"{text}%"


def interval(row: dict[str, Any] | None, decimals: int = 2, key: str = "value") -> str:
    """A row's value, followed by its `low` and `high` where it has them."""
    if not row:
        return MISSING
    value, low, high = (number(row[column], decimals) for column in (key, "low", "high"))
    return value if low == MISSING else f"{value} [{low}, {high}]"


def listing(names: Sequence[str], most: int | None = None) -> str:
    """As in "a, b and c", or past `most` names "a, b and 7 more"."""
    if most and len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def value_name(value: object, column: str = "") -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "not known"
    return str(value).replace("_", " ") if column in CODED_COLUMNS else str(value)


def volume_name(volume: str) -> str:
    """As "1952–54 vol. 14 pt. 1". An id of another form is kept."""
    if not (found := VOLUME_ID.fullmatch(volume)):
        return volume
    years, online, count, part = found.groups()
    return f"{years.replace('-', '–')} vol. {'E–' * bool(online)}{count}" + f" pt. {part}" * bool(part)


def group_key(value: object) -> str:
    """By which --group finds a group, as it is printed or as the tables have it."""
    return value_name(value).replace("_", " ").casefold()


def file_name(*parts: str) -> str:
    """A figure's name, from names that a user may have chosen."""
    return "-".join(re.sub(r"[^\w-]", "_", part) for part in parts)


def by_metric(results: list[dict[str, Any]], *keys: str) -> list[dict[str, Any]]:
    """One row for each distinct value of `keys`, which holds each metric's row under the metric's name."""
    grouped: dict[tuple[object, ...], dict[str, Any]] = {}
    for row in results:
        shared = {key: row[key] for key in keys}
        grouped.setdefault(tuple(shared.values()), shared)[row["metric"]] = row
    return list(grouped.values())
