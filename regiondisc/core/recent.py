"""A small cache that threads can share."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

Kept = TypeVar("Kept")


class Recent:
    """The last few values made, by key. It is pickled empty."""

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, threading.Lock()
        self._values: OrderedDict[Hashable, Any] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """The value kept under the key, which is made first if there is none."""
        with self._lock:
            if key not in self._values:
                self._values[key] = make()
            self._values.move_to_end(key)
            if len(self._values) > self._room:
                self._values.popitem(last=False)
            return self._values[key]

    def __reduce__(self) -> tuple[Any, ...]:
        return Recent, (self._room,)


def fingerprint(*arrays: np.ndarray) -> bytes:
    """A key that stands for the contents of some arrays."""
    return b"".join(hashlib.sha256(np.ascontiguousarray(each).data).digest() for each in arrays)
