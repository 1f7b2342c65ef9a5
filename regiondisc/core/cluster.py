"""An executor that runs shuffles, sweeps and Explore on a Dask cluster. It needs the ``dask`` extra."""

import pickle
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from ..errors import InputError


class Cluster(Executor):
    """A connection to the Dask scheduler at `address`, to pass as ``executor=``.

    It waits `timeout` seconds for the scheduler and a first worker. Leaving a ``with`` block closes the
    connection, and the cluster keeps running.
    """

    def __init__(self, address: str, timeout: float = 10) -> None:
        self._client = _connect(address, timeout)
        self._tasks = self._client.get_executor(pure=False)

    def share(self, value: Any) -> Any:
        """Send a value once. Tasks that are given the returned handle get the value itself."""
        import cloudpickle

        # Scattered data is lost with the workers that hold it. The scheduler keeps a task, and can rerun it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(pickle.loads, cloudpickle.dumps(value), pure=False)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._tasks.submit(function, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._tasks.shutdown(wait and not cancel_futures)
        self._client.close()


def _connect(address: str, timeout: float) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            'A cluster needs Dask, which is not installed. In a clone, run: pip install ".[dask]"'
        ) from error
    remedy = "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"The scheduler's address is {address!r}, but must be some text. {remedy}")
    try:
        client = Client(address, timeout=timeout, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address!r}. {remedy}") from error
    try:
        client.wait_for_workers(1, timeout)
    except TimeoutError as error:
        client.close()
        raise InputError(
            f"The scheduler at {address!r} has no workers. Start one with: dask worker {address}"
        ) from error
    return client
