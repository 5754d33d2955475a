"""Keeps Python's cycle collector out of the way while a volume is read."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def garbage_collection_paused() -> Iterator[None]:
    """A volume makes many small objects and no cycles, and searching them for cycles took a quarter of the time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            # Moves what was made to the oldest generation, which spares the search that would come at once.
            gc.freeze()
            gc.unfreeze()
            gc.enable()
