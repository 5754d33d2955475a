"""Spreading one task's work over the machine's cores, and over no more than the user allows."""

import atexit
import ctypes
import gc
import multiprocessing
import operator
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

THREAD_POOLS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
)
# In a worker process, the function that it applies to the number of an item.
_job: Callable[[int], Any]


def limit_native_threads() -> None:
    """We spread work by ourselves. A thread for each core in each library only spins, above all on a busy machine."""
    os.environ.update(dict.fromkeys(THREAD_POOLS, "1"))
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)


@contextmanager
def arrow_threads(count: int) -> Iterator[None]:
    """For reading one large file while the other cores wait."""
    import pyarrow

    before = pyarrow.cpu_count()
    pyarrow.set_cpu_count(count)
    try:
        yield
    finally:
        pyarrow.set_cpu_count(before)


def collect_garbage_rarely() -> None:
    """Our libraries make millions of objects that last. Searching them for cycles is slow, and in a forked worker it
    copies the memory that they are in."""
    gc.set_threshold(100_000)
    # Python would search them all several times as it exits.
    atexit.register(gc.freeze)


def release_memory() -> None:
    """Allocators keep what was freed. `run` does all tasks in one process, whose size would be that of the largest."""
    if pyarrow := sys.modules.get("pyarrow"):
        pyarrow.default_memory_pool().release_unused()
    # Only glibc has this.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def map_in_processes[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Iterator[Result]:
    """Workers inherit the function and the items, so only results need to be picklable."""
    if min(workers, len(items)) <= 1:
        yield from map(function, items)
        return
    yield from _map_forked(lambda number: function(items[number]), len(items), min(workers, len(items)))


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> list[Result]:
    """For work in native libraries whose results are too large to pass between processes."""
    if min(threads, len(items)) <= 1:
        return [*map(function, items)]
    with ThreadPoolExecutor(threads) as pool:
        return [*pool.map(function, items)]


def side_by_side[One, Other](one: Callable[[], One], other: Callable[[], Other], threads: int) -> tuple[One, Other]:
    first, second = map_in_threads(operator.call, list[Callable[[], Any]]((one, other)), threads)
    return first, second


def in_own_process[Result](function: Callable[[], Result]) -> Result:
    [result] = _map_forked(lambda _: function(), 1, 1)
    return result


def batches[Item](items: Sequence[Item], size: int) -> list[list[Item]]:
    """As few batches as hold `size` items at most, dealt out evenly."""
    count = -(-len(items) // size)
    return [list(items[start::count]) for start in range(count)]


def _map_forked[Result](job: Callable[[int], Result], count: int, workers: int) -> Iterator[Result]:
    # A task of a Celery worker inherits the daemon flag, which would forbid it children.
    multiprocessing.current_process().daemon = False
    # Inside an Airflow task, only fork works.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (job,))
    try:
        yield from pool.map(_run_job, range(count))
    finally:
        pool.shutdown(cancel_futures=True)


def _run_job(number: int) -> Any:
    return _job(number)


def _start_worker(job: Callable[[int], Any]) -> None:
    global _job
    _job = job
    # Files are safe against a sudden end, and Airflow's handlers would carry on.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def end_with_parent() -> None:
        # A worker that outlived a killed task would wait for ever, and keep the task's locks.
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
