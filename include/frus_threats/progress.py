"""Signs of life from work that takes long."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 45.0


@contextmanager
def heartbeat(what: str, say: Callable[[str], object]) -> Iterator[None]:
    started, ended = time.monotonic(), threading.Event()

    def beat() -> None:
        while not ended.wait(QUIET_SECONDS):
            minutes, seconds = divmod(round(time.monotonic() - started), 60)
            say(f"{what}: still at work, after {minutes}:{seconds:02}")

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
