"""Spreading one task's work over the machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_processes(function: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    if min(workers, len(items)) <= 1:
        yield from map(function, items)
        return
    pool = process_pool(min(workers, len(items)))
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


def process_pool(workers: int) -> ProcessPoolExecutor:
    # A task of a Celery worker inherits the daemon flag, which would forbid it children.
    multiprocessing.current_process().daemon = False
    # Inside an Airflow task, only fork works.
    return ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _end_with_parent)


def batches(items: Sequence[Item], size: int) -> list[list[Item]]:
    """As few batches as hold `size` items at most, dealt out evenly."""
    count = -(-len(items) // size)
    return [list(items[start::count]) for start in range(count)]


def _end_with_parent() -> None:
    """A worker that outlived a killed task would wait for ever, and keep the task's locks."""
    # Files are safe against a sudden end, and Airflow's handlers would carry on.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
