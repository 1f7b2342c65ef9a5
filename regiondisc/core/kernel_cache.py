"""numba's disk cache, made optional: if it is damaged, full or read-only, kernels are compiled again.

numba has no public hook for this. tests/core/test_compiled.py shows whether a new release still fits.
"""

import os
import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code would crash the process, so it is stored with zlib's checksum."""

    def reduce(self, compiled: Any) -> bytes:
        return zlib.compress(dumps(super().reduce(compiled)), level=0)

    def rebuild(self, target_context: Any, payload: bytes) -> Any:
        return super().rebuild(target_context, pickle.loads(zlib.decompress(payload)))


class TolerantCache(FunctionCache):
    """The cache of one kernel. Any failure drops its index, which may name a damaged or outdated file."""

    _impl_class = _Checksummed

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            return self._drop_index()

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:
            self._drop_index()

    def _drop_index(self) -> None:
        with suppress(OSError):
            os.unlink(self._cache_file._index_path)
