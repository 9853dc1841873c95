"""Where jobs run: on this machine's threads, or on the joblib backend that the caller has chosen."""

import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import joblib
from joblib.parallel import ThreadingBackend, get_active_backend
from threadpoolctl import ThreadpoolController

from causalweave.inference.chains import Clock

Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]
LazyMapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]

_thread_pools = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """The jobs already use every core, and threaded BLAS would make rounding depend on their number.

    Its threads also spin for a while after each call, which would take a core from the jobs that follow.
    """
    return _thread_pools().limit(limits=1)


def finished(job: Any) -> Any:
    """What a job returns, after any steps that it has."""
    while isinstance(job, Generator):
        job = _stepped(job)
    return job


def _stepped(job: Any) -> Any:
    """The job one step further on, or what it returns if it has no more."""
    if isinstance(job, Generator):
        try:
            next(job)
        except StopIteration as end:
            return end.value
    return job


@contextmanager
def workers(n_jobs: int, clock: Clock, on_done: Callable[[int], None] = lambda count: None) -> Iterator[Mapper]:
    """A parallel map. Jobs must be picklable, return their new state, and return once `clock` expires.

    A job may be a generator. Threads then take turns at its steps, so that none idles long at the end of a round.
    """
    local = n_jobs == 1 or isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend)
    with _threads(n_jobs) if local else _chosen_backend(n_jobs) as lazily:

        def parallel(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
            answers = []
            for answer in lazily(function, items):
                answers.append(answer)
                on_done(len(answers))
            return answers

        try:
            yield parallel
        except BaseException:
            clock.deadline = 0.0  # so that Ctrl-C does not wait for the round to end
            raise


@contextmanager
def _threads(n_jobs: int) -> Iterator[LazyMapper]:
    """Not joblib's own, which look for results every 10 ms: longer than a small round."""
    count = joblib.effective_n_jobs(n_jobs)

    def turn(job: Any) -> Any:
        """Take one step of a job that has steps, and queue its next."""
        job = _stepped(job)
        return executor.submit(turn, job) if isinstance(job, Generator) else job

    def lazily(function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        if min(count, len(items)) <= 1:
            yield from (finished(function(item)) for item in items)
            return
        for answer in executor.map(lambda item: turn(function(item)), items):
            while isinstance(answer, Future):
                answer = answer.result()
            yield answer

    with ThreadPoolExecutor(count) as executor:
        yield lazily


@contextmanager
def _chosen_backend(n_jobs: int) -> Iterator[LazyMapper]:
    with joblib.Parallel(n_jobs, batch_size=1, return_as="generator") as parallel:
        job = joblib.delayed(_run_sealed)
        yield lambda function, items: map(
            pickle.loads, parallel(job(pickle.dumps((function, item))) for item in items)
        )


def _run_sealed(job: bytes) -> bytes:
    """Each try unpacks its own writable copy, so a job that is run again after a lost worker starts the same."""
    function, item = pickle.loads(job)
    with one_blas_thread():
        return pickle.dumps(finished(function(item)))
