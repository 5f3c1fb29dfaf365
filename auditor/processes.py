"""A pool of worker processes that Ctrl-C stops at once."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager


def cores(jobs: int | None) -> int:
    """How many to use: as many as were asked for, or all that this process's affinity and CPU quota allow."""
    if jobs:
        return jobs
    from joblib import cpu_count  # it takes a tenth of a second to import

    return int(cpu_count())


@contextmanager
def workers(count: int) -> Iterator[ProcessPoolExecutor]:
    """Start a pool. Any error within this ends its processes, without waiting for their work."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_serve_the_parent)
    try:
        yield pool
    except BaseException:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _serve_the_parent() -> None:
    """Set a worker up. The parent handles Ctrl-C, its standard output may be JSON, and nothing should outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    threading.Thread(target=_leave_with_the_parent, daemon=True).start()


def _leave_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
