"""Writing a file whole or not at all, and never over an input or, unasked, over the user's own work."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError
from ..layers.sources import COMPANIONS
from ..samples import SAMPLES
from .marks import is_our_export

AnyPath = str | os.PathLike[str]


def check_target(path: AnyPath, inputs: Iterable[AnyPath] = (), overwrite: bool = False) -> Path:
    """The real file that `path` stands for, or an error if it must not or cannot be written."""
    target, name = Path(os.path.realpath(os.path.expanduser(path))), repr(os.fspath(path))
    for source in [*inputs, *(sample.path for sample in SAMPLES.values())]:
        if _belongs_to(target, Path(os.path.realpath(os.path.expanduser(source)))):
            raise InputError(f"{name} is an input, and inputs are never overwritten. Choose another name.")
    if not os.path.isdir(target.parent):
        raise InputError(f"The folder of {name} does not exist. Make it first, or choose another.")
    if os.path.exists(target) and not target.is_file():
        raise InputError(f"{name} is a folder or a device, not a file. Give a file's name.")
    if not all(os.access(each, os.W_OK) for each in (target.parent, target) if os.path.exists(each)):
        raise InputError(f"You have no permission to write {name}. Choose another place.")
    if not overwrite and os.path.exists(target) and target.stat().st_size and not is_our_export(target):
        raise InputError(
            f"{name} exists, and is not an unchanged export of ours, so it may hold your own work. Choose "
            "another name, or replace the whole file with overwrite=True (--overwrite on the command line)."
        )
    return target


def write_whole(
    path: AnyPath, content: bytes, inputs: Iterable[AnyPath] = (), overwrite: bool = False
) -> None:
    """Put the bytes in a file beside the target, which then takes its place in one step."""
    target = check_target(path, inputs, overwrite)
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise InputError(
            f"{os.fspath(path)!r} could not be written: {error.strerror}. "
            "Close any program that has it open, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def scratch_folder(*failures: type[Exception]) -> Iterator[Path]:
    """A temporary folder for a library that writes only to disk. Its `failures` become an `InputError`."""
    expected: tuple[type[Exception], ...] = (OSError, *failures)
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except expected as error:
        raise InputError(
            f"The file could not be put together in the temporary folder: {str(error)[-200:]}. Is that disk "
            "full? Free some space, or name another folder in the environment variable TMPDIR."
        ) from error


def _belongs_to(target: Path, source: Path) -> bool:
    """Whether the target is the source under any name, one of its companions, or lies in a source folder."""
    companions = [source.with_suffix(suffix) for suffix in COMPANIONS.get(source.suffix.lower(), ())]
    return any(_same(target, each) for each in [source, *companions]) or _same(target.parent, source)


def _same(first: Path, second: Path) -> bool:
    return os.path.exists(first) and os.path.exists(second) and first.samefile(second)
