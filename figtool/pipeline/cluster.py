"""An ordered map on a Dask cluster. Dask does the scheduling, and reruns a dead worker's tasks."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from figtool.errors import FigtoolError
from figtool.pipeline.parallel import become_worker

T = TypeVar("T")
R = TypeVar("R")


def cluster_map(function: Callable[[T], R], items: Iterable[T], address: str) -> Iterator[R]:
    try:
        import cloudpickle
        import distributed
    except ImportError:
        raise FigtoolError(
            "--scheduler needs Dask; in figtool's folder, run: pip install '.[cluster]'"
        ) from None
    dask: Any = distributed
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = dask.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FigtoolError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        with warnings.catch_warnings(action="ignore"):  # Dask dislikes a large task
            # Sent once, and as a task: scattered data would be lost with the worker that held it.
            shared = client.submit(pickle.loads, cloudpickle.dumps(function), pure=False)
        futures = [client.submit(_call, shared, pickle.dumps(item), pure=False) for item in items]
        try:
            for future in futures:
                yield future.result()
                future.release()
        except (dask.KilledWorker, dask.CancelledError) as error:
            raise FigtoolError(f"the cluster could not finish: {error}") from None


def _call(function: Callable[[T], R], item: bytes) -> R:
    become_worker()
    return function(pickle.loads(item))
