"""Runs pure functions: on several cores where that pays, and not again while their input is unchanged."""

import os
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

T = TypeVar("T")
Arguments = tuple[Hashable, ...]

_JOBS_WORTH_A_POOL = 300
_CHUNK = 32  # Larger ones save messages, but leave one process waiting longer for another.
_MOST_WORKERS = 8
# The pool's threads need this process's lock for each piece of a message. At Python's 5 ms, workers sit idle.
_SWITCH_SECONDS = 0.0003


class Workers:
    """Results are keyed by function and arguments alone, so nothing stale can be reused."""

    def __init__(self, *, remember: bool = False) -> None:
        self._processes = 0
        self.remembers = remember
        self._results: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}
        self._pool: ProcessPoolExecutor | None = None
        self._usual_switch_seconds = sys.getswitchinterval()

    @contextmanager
    def round(self, processes: int) -> "Iterator[Workers]":
        # What the last round did not use is forgotten. 0 processes means as many as pay.
        self._processes, self._earlier, self._results = processes, self._results, {}
        try:
            yield self
        finally:
            self.stop()

    def once(self, function: Callable[..., T], *arguments: Hashable) -> T:
        if not self.remembers:
            return function(*arguments)
        key = (function, arguments)
        if key not in self._results:
            self._results[key] = self._earlier[key] if key in self._earlier else function(*arguments)
        result: T = self._results[key]
        return result

    def each(self, function: Callable[..., T], jobs: Sequence[Arguments]) -> Iterator[T]:
        """Returns results in the order of the jobs. Workers start at once, before any is asked for."""
        earlier = self._earlier | self._results
        new = [job for job in jobs if (function, job) not in earlier] if earlier else jobs
        return self._merged(function, jobs, self._computed(function, new), earlier)

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
            sys.setswitchinterval(self._usual_switch_seconds)

    def _merged(
        self,
        function: Callable[..., T],
        jobs: Sequence[Arguments],
        new: Iterator[T],
        earlier: dict[Hashable, T],
    ) -> Iterator[T]:
        for job in jobs:
            key = (function, job)
            result = earlier[key] if earlier and key in earlier else next(new)
            if self.remembers:
                self._results[key] = result
            yield result

    def _computed(self, function: Callable[..., T], jobs: Sequence[Arguments]) -> Iterator[T]:
        chunks = [jobs[start : start + _CHUNK] for start in range(0, len(jobs), _CHUNK)]
        futures: list[Future[list[T]]] = []
        try:
            if pool := self._pool_for(len(jobs)):
                futures = [pool.submit(_run, function, chunk) for chunk in chunks]
        except (OSError, RuntimeError):  # no processes here; the same work is done in this one
            self.stop()
            self._processes = 1
        return _collected(function, chunks, futures)

    def _pool_for(self, jobs: int) -> "ProcessPoolExecutor | None":
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        workers = self._processes or (min(cores, _MOST_WORKERS) if jobs >= _JOBS_WORTH_A_POOL else 1)
        if self._pool is None and workers > 1 and jobs > 1:
            import multiprocessing  # slow to import
            from concurrent.futures import ProcessPoolExecutor

            # Forking beside the server's threads can deadlock.
            context = multiprocessing.get_context("spawn" if threading.active_count() > 1 else None)
            sys.stdout.flush()
            self._pool = ProcessPoolExecutor(workers - 1, context, initializer=_start_worker)
            sys.setswitchinterval(_SWITCH_SECONDS)
        return self._pool


def _start_worker() -> None:
    import multiprocessing
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it, and shuts the pool down
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _run(function: Callable[..., T], jobs: Sequence[Arguments]) -> list[T]:
    return [function(*job) for job in jobs]


def _collected(
    function: Callable[..., T], chunks: list[Sequence[Arguments]], futures: "list[Future[list[T]]]"
) -> Iterator[T]:
    # This process is one of the workers: instead of waiting, it takes the last chunk that none has begun.
    # Like jobs lie together, so each process then loads only the lexers and patterns for its own end.
    pending = dict(enumerate(futures))
    futures.clear()  # a future holds on to its results
    taken: dict[int, list[T]] = {}
    ahead = reversed(range(len(pending)))
    for number, chunk in enumerate(chunks):
        future = pending.pop(number, None)
        while future and not future.done() and (other := next(ahead, None)) is not None:
            if other >= number and pending.get(other, future).cancel():
                taken[other] = _run(function, chunks[other])
        if number in taken:
            yield from taken.pop(number)
        else:
            # A failure, even a killed worker, is repeated here, where a real fault shows its traceback.
            yield from future.result() if future and not future.exception() else _run(function, chunk)
