"""Values derived from a table or a result, kept only for as long as that object lives.

Streamlit's caches are shared by all visitors and hash their arguments, which is slow on a million rows.
"""

import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_kept: dict[int, dict[Hashable, tuple[Any, Any]]] = {}


def memo(owner: object, slot: Hashable, build: Callable[[], T], version: Any = None) -> T:
    """`build()`, computed once for this `owner` and `slot`, and again whenever `version` differs.

    A slot holds its latest value only. The value must not refer to the owner, or neither is ever freed.
    """
    if id(owner) not in _kept:
        _kept[id(owner)] = {}
        weakref.finalize(owner, _kept.pop, id(owner), None)
    slots = _kept[id(owner)]
    if slot not in slots or slots[slot][0] != version:
        slots[slot] = version, build()
    return slots[slot][1]
