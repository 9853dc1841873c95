"""Where jobs run: on this machine's threads, or on the joblib backend that the caller has chosen."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import joblib
from joblib.parallel import ThreadingBackend, get_active_backend
from threadpoolctl import ThreadpoolController

from causalweave.inference.chains import Clock

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]

_thread_pools = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """The jobs already use every core, and threaded BLAS would make rounding depend on their number."""
    return _thread_pools().limit(limits=1)


@contextmanager
def workers(n_jobs: int, clock: Clock) -> Iterator[Mapper]:
    """A parallel map. Jobs must return their new state, and must return once `clock` expires."""
    if not isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend) and n_jobs != 1:
        with joblib.Parallel(n_jobs, batch_size=1) as parallel:
            yield lambda function, items: [
                pickle.loads(answer)
                for answer in parallel(
                    joblib.delayed(_run_sealed)(pickle.dumps((function, item))) for item in items
                )
            ]
        return
    # joblib's own threads look for results every 10 ms, which is longer than a small round.
    count = joblib.effective_n_jobs(n_jobs)
    with ThreadPoolExecutor(count) as executor:
        try:
            yield lambda function, items: list(
                (executor.map if min(count, len(items)) > 1 else map)(function, items)
            )
        except BaseException:
            clock.deadline = 0.0  # so that Ctrl-C does not wait for the round to end
            raise


def _run_sealed(job: bytes) -> bytes:
    """Each try unpacks its own writable copy, so a job that is run again after a lost worker starts the same."""
    function, item = pickle.loads(job)
    with one_blas_thread():
        return pickle.dumps(function(item))
