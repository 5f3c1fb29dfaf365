"""A Dask cluster as an executor. Dask's own launchers put its workers on SLURM or Kubernetes."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from auditor.errors import InputError

PATIENCE_SECONDS = 15


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """Connect to the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask; install regret-auditor with its `cluster` extra") from None
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
