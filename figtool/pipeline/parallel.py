"""An ordered map over forked workers, which are only started once the work proves long."""

import math
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, cycle
from typing import IO, Any, NamedTuple, TypeVar

from figtool import progress
from figtool.errors import FigtoolError
from figtool.streams import widen_pipe

T = TypeVar("T")
R = TypeVar("R")

Workers = int | str | None  # processes, a Dask scheduler's address, or None for every core

PATIENCE = 0.03  # seconds of work done alone before workers are worth their start
_in_worker = False


class _Worker(NamedTuple):
    pid: int
    tasks: IO[bytes]
    results: IO[bytes]


def usable_cores() -> int:
    """The cores that affinity and the container's quota allow. joblib knows, but imports slowly."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join(map(_cgroup_value, names)).split())
            if quota > 0:
                return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def _cgroup_value(name: str) -> str:
    with open(f"/sys/fs/cgroup/{name}") as stream:
        return stream.read()


def ordered_map(
    function: Callable[[T], R], items: Iterable[T], jobs: Workers, patience: float = PATIENCE
) -> Iterator[R]:
    """Like `map`, on several workers. Each result comes as soon as it is due.

    Workers inherit `function` and whatever it refers to; only items and results are pickled.
    """
    if _in_worker:
        jobs = 1
    if isinstance(jobs, str):
        from figtool.pipeline.cluster import cluster_map

        yield from cluster_map(function, items, jobs)
        return
    remaining = iter(items)
    spent, workers = 0.0, jobs or usable_cores()
    for item in remaining:
        if spent >= patience and workers > 1:
            yield from _in_workers(function, chain([item], remaining), workers)
            return
        started = time.perf_counter()
        result = function(item)
        spent += time.perf_counter() - started
        yield result


def _in_workers(function: Callable[[T], R], items: Iterator[T], jobs: int) -> Iterator[R]:
    from queue import SimpleQueue

    workers: list[_Worker] = []
    due: SimpleQueue[_Worker | BaseException | None] = SimpleQueue()

    def feed() -> None:  # in a thread, so that waiting for input never holds an answer back
        try:
            for item, worker in zip(items, cycle(workers), strict=False):
                due.put(worker)
                _send(item, worker.tasks)
            due.put(None)
        except BaseException as error:
            due.put(error)

    try:
        for _ in range(jobs):
            workers.append(_fork(function, workers))
        threading.Thread(target=feed, daemon=True).start()
        while (worker := due.get()) is not None:
            if isinstance(worker, BaseException):
                raise worker
            try:
                result, error = pickle.load(worker.results)
            except (EOFError, pickle.UnpicklingError):
                raise FigtoolError(
                    "a worker process was killed, perhaps for lack of memory; try fewer --jobs"
                ) from None
            if error:
                raise error
            yield result
    finally:
        for started in workers:
            os.kill(started.pid, signal.SIGKILL)
            os.waitpid(started.pid, 0)
            for stream in (started.tasks, started.results):
                with suppress(OSError):
                    stream.close()


def become_worker() -> None:
    """From now on this process starts no workers of its own, and draws no progress."""
    global _in_worker
    _in_worker, progress.listener = True, progress.Listener()


def _fork(function: Callable[[T], R], siblings: list[_Worker]) -> _Worker:
    (task_reader, task_writer), (result_reader, result_writer) = _pipe(), _pipe()
    if pid := os.fork():
        task_reader.close()
        result_writer.close()
        return _Worker(pid, task_writer, result_reader)
    try:
        become_worker()
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # With the parent's ends closed here, the parent's death ends the loop below.
        for other in [*siblings, _Worker(0, task_writer, result_reader)]:
            other.tasks.close()
            other.results.close()
        while True:
            item = pickle.load(task_reader)
            try:
                _send((function(item), None), result_writer)
            except Exception as error:
                _send((None, error), result_writer)
    finally:
        os._exit(0)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reader, writer = os.pipe()
    widen_pipe(writer)
    return open(reader, "rb"), open(writer, "wb")


def _send(value: Any, stream: IO[bytes]) -> None:
    pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()
