"""Talking to a terminal. Results go to standard output, and all else to standard error."""

import shutil
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import Notice

_BAR = 24


def printable(text: object) -> str:
    r"""Text on one line, with no codes that a terminal would obey.

    >>> printable("a\x1b[2J\nb")
    'a [2J b'
    """
    return "".join(each if each.isprintable() else " " for each in str(text))


def tell(message: str) -> None:
    """Print a line that is not part of the result."""
    _wipe()
    print(printable(message), file=sys.stderr)


def print_table(columns: dict[str, list[str]], left: set[str]) -> None:
    """Print columns of text under their names. Those not in `left` are set flush right."""
    padded = []
    for name, texts in columns.items():
        cells = [printable(each) for each in [name, *texts]]
        width = max(map(len, cells))
        padded.append([each.ljust(width) if name in left else each.rjust(width) for each in cells])
    for row in zip(*padded, strict=True):
        print("  ".join(row).rstrip())


@contextmanager
def printed_notices() -> Iterator[None]:
    """Print each notice once, as it comes."""
    seen: set[str] = set()

    def show(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in seen:
            seen.add(str(message))
            tell(f"note: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", Notice)
        warnings.showwarning = show
        yield


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None] | None]:
    """A progress callback that draws a bar, or None where standard error is no terminal."""

    def draw(fraction: float, stage: str) -> None:
        line = f"[{'#' * int(fraction * _BAR):<{_BAR}}] {fraction:4.0%} {printable(stage)}"
        print(f"\r{line:<{_width()}.{_width()}}", end="", file=sys.stderr, flush=True)

    try:
        yield draw if sys.stderr.isatty() else None
    finally:
        _wipe()


def _width() -> int:
    return max(20, shutil.get_terminal_size().columns - 1)


def _wipe() -> None:
    if sys.stderr.isatty():
        print(f"\r{' ' * _width()}\r", end="", file=sys.stderr, flush=True)
