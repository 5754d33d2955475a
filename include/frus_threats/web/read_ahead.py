"""Reading what the pages need before anyone asks: when the server starts, and again after each run."""

import logging
import threading
import time
from contextlib import suppress
from functools import partial

from frus_threats.corpus.porter import stem
from frus_threats.errors import FrusError
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.draws import KEPT_FRAMES, whole_frame
from frus_threats.labels.scope import find_scope
from frus_threats.publishing.status import summarise
from frus_threats.report.figures.choices import Choices
from frus_threats.report.figures.choosing import draw
from frus_threats.report.figures.periods import GRAINS
from frus_threats.report.figures.scope import Scope
from frus_threats.search.engine import prepare
from frus_threats.search.steps import index_text
from frus_threats.steps import due_partitions
from frus_threats.store import Store
from frus_threats.store.datasets import COLLECTIONS
from frus_threats.store.snapshot import Snapshot, current_snapshot
from frus_threats.web.charts import queries_of
from frus_threats.web.feared import feared_in
from frus_threats.web.pages.overview import overview_choices
from frus_threats.web.rendering import TEMPLATES

log = logging.getLogger(__name__)

# A home that has not changed for this long is taken to be at rest.
PAUSE_SECONDS = 15
# Those that grow with the archive.
TABLES = (
    *("documents", "volumes", "volume_states", "checks", "collections", "correspondents", "labels"),
    *("series", "dyad_series", "regimes", "dyad_regimes", "error_labels"),
)


def keep_ready(store: Store) -> None:
    """Returns once the home has been read, and leaves a thread to follow its changes."""
    stem("ready")
    for name in TEMPLATES.list_templates():
        TEMPLATES.get_template(name)
    snapshot = look(store, None, at_once=True)
    threading.Thread(target=_follow, args=(store, snapshot), daemon=True).start()


def look(store: Store, before: Snapshot | None, *, at_once: bool = False) -> Snapshot | None:
    """Reads ahead if the home is as it was `before`, since what is read during a run is soon of no use."""
    snapshot = None
    try:
        snapshot = current_snapshot(store)
        if at_once or snapshot is before:
            snapshot.remember("read ahead", partial(_read, snapshot))
    except Exception as error:
        # The page that needs a damaged file will name it, and the others must still work.
        log.debug(f"The workbench could not read ahead: {error}")
        if snapshot:
            snapshot.remember("read ahead", lambda: None)
    return snapshot


def _follow(store: Store, snapshot: Snapshot | None) -> None:
    while True:
        time.sleep(PAUSE_SECONDS)
        snapshot = look(store, snapshot)


def _read(snapshot: Snapshot) -> None:
    store = snapshot.store
    for table in TABLES:
        snapshot.rows(f"SELECT count(*) FROM {table}")
    # Indexing is the refresh's work. A search does it only when it cannot wait for that.
    if not due_partitions(store, index_text):
        prepare(snapshot)
    default_labels(store)
    for collection in [*COLLECTIONS.all(store), None][-KEPT_FRAMES:]:
        with suppress(FrusError):
            whole_frame(store, find_scope(store, collection))
    _ask_as_the_charts_do(snapshot)


def _ask_as_the_charts_do(snapshot: Snapshot) -> None:
    """The snapshot keeps the answers. A page itself has links, which only a request can give."""
    store = snapshot.store
    summarise(store, list(snapshot.records.values()))
    for name in snapshot.column("SELECT DISTINCT collection FROM series"):
        source = next((row["source"] for row in feared_in(snapshot, name)), None)
        # The default comes last, since the oldest answers make room for new ones.
        for grain in (*GRAINS, None):
            fears = Choices().with_options(collection=name, grain=grain, who_fears_whom=True)
            for choices in (fears, overview_choices(name, "threat", grain, source)):
                with suppress(FrusError):
                    draw(Scope(store, queries_of(snapshot), choices))
