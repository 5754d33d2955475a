"""What a home's collections lack. A release keeps this, since it rests on the collections file and on logs."""

from collections.abc import Callable
from contextlib import suppress

from frus_threats.collections import Collection, load_collections
from frus_threats.errors import FrusError
from frus_threats.questions.releases import CollectionGaps, Gaps
from frus_threats.report.figures.drawing import Row
from frus_threats.settings import Settings

_UNREAD = "SELECT volume, count(*) AS unread FROM document_faults WHERE outcome = 'left_out' GROUP BY ALL ORDER BY ALL"


def find_gaps(settings: Settings, query: Callable[[str], list[Row]]) -> Gaps:
    states = {row["volume"]: row["state"] for row in query("SELECT volume, state FROM volume_states")}
    loaded = {row["volume"].lower() for row in query("SELECT volume FROM volumes")}
    failed = [name for name, state in states.items() if state in ("missing", "set_aside")]

    def of(collection: Collection) -> CollectionGaps:
        wanted = {entry.volume for entry in collection.entries if not entry.is_pattern}
        wanted |= {*filter(collection.lists, failed)}
        missing = [name for name in sorted(wanted) if name.lower() not in loaded and states.get(name) != "no_documents"]
        return {"missing": missing, "has_patterns": any(entry.is_pattern for entry in collection.entries)}

    gaps = Gaps(collections={}, unread={row["volume"]: row["unread"] for row in query(_UNREAD)})
    with suppress(FrusError):
        gaps["collections"] = {name: of(each) for name, each in load_collections(settings).items()}
    return gaps
