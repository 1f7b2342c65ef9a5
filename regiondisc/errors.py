"""How the library tells its user about bad input, and about what it assumed or set aside."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class InputError(ValueError):
    """Input that cannot be used. The message gives the value, the rule and the remedy."""


class Cancelled(Exception):
    """The progress callback asked for the work to stop."""


class Notice(UserWarning):
    """Something was assumed or set aside."""


# warnings.catch_warnings is global to the process, so one visitor would catch another's notices.
_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def notify(message: str) -> None:
    """Hand a notice to the innermost `collect_notices` of this thread, or else warn."""
    collected = _collected.get()
    if collected is None:
        warnings.warn(message, Notice, stacklevel=3)
    elif message not in collected:
        collected.append(message)


@contextmanager
def collect_notices() -> Iterator[list[str]]:
    """Gather this thread's notices in a list instead of warning."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def listing(choices: Iterable[object], most: int = 20) -> str:
    """Quote choices for a message, cutting a long list short.

    >>> listing("abc", most=2)
    "'a', 'b' and 1 more"
    """
    names = [repr(str(choice)) for choice in choices]
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
