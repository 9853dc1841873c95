"""`--scheduler`: send the jobs to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from causalweave.errors import InputError

PATIENCE = 5  # seconds to wait for the scheduler


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    import joblib

    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask. In the clone, run: pip install '.[cluster]'") from error
    if not address.strip():  # Dask would start a cluster of its own, or take one from its settings
        raise InputError("--scheduler is empty. Give the address that `dask scheduler` prints.")
    try:
        client = Client(address, timeout=PATIENCE)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}. Start one with `dask scheduler`, and give the address that "
            "it prints, such as tcp://127.0.0.1:8786."
        ) from error
    with client:
        if not client.nthreads():
            raise InputError(f"The scheduler at {address!r} has no workers. Start some: dask worker {address}")
        with joblib.parallel_config("dask"):
            yield
