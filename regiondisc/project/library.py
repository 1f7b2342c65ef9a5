"""The projects that are saved in the user's data folder, each under an address that cannot be guessed."""

import json
import os
import re
import secrets
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ..errors import InputError
from .project import Project
from .store import DATABASE, Store

FOLDER_VARIABLE = "REGIONDISC_DATA_FOLDER"
_ADDRESS = re.compile("[0-9a-f]{32}")
_SUMMARY = "SELECT key, value FROM entries WHERE value NOT NULL AND (key = 'name' OR key GLOB 'layers/*')"


@dataclass(frozen=True)
class Listed:
    """What the list shows of a saved project. `changed` is a Unix time, and `size` is in bytes."""

    address: str
    name: str
    layers: list[str]
    changed: float
    size: int


def projects_folder() -> Path:
    """Where projects are saved: in the user's data folder, unless `FOLDER_VARIABLE` names another."""
    data = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_dir("regiondisc", appauthor=False)
    return Path(os.path.expanduser(data), "projects").absolute()


class Library:
    """The projects in one folder. All who have an address open share one `Project`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder, threading.Lock()
        self._open: weakref.WeakValueDictionary[str, Project] = weakref.WeakValueDictionary()

    def create(self) -> tuple[str, Project]:
        """An empty project and its address. It is saved from its first change on."""
        address = secrets.token_hex(16)
        project = self._open[address] = Project(Store(self.folder / address))
        return address, project

    def open(self, address: str) -> Project | None:
        """The project at an address, if there is one."""
        with self._lock:
            project = self._open.get(address)
            if project is None and address in self._saved(address):
                project = self._open[address] = Project(Store(self.folder / address))
            return None if project is None or project.store.deleted else project

    def delete(self, address: str) -> None:
        """Delete a project with all its data, for good."""
        with self._lock:
            if project := self._open.pop(address, None):
                project.store.close()
            for each in self._saved(address):
                try:
                    shutil.rmtree(self.folder / each)
                except OSError as error:
                    raise InputError(
                        f"The project could not be deleted: {error.strerror}. "
                        f"Delete the folder {str(self.folder / each)!r} yourself."
                    ) from error

    def latest(self) -> str | None:
        """The address of the project that was changed last."""
        return max(self._addresses(), key=self._changed, default=None)

    def listed(self) -> list[Listed]:
        """The saved projects, last changed first."""
        return sorted(map(self._listed, self._addresses()), key=lambda each: -each.changed)

    def _addresses(self) -> list[str]:
        try:
            return self._saved(*os.listdir(self.folder))
        except OSError:
            return []

    def _saved(self, *names: str) -> list[str]:
        return [
            each
            for each in names
            if _ADDRESS.fullmatch(each) and os.path.isfile(self.folder / each / DATABASE)
        ]

    def _changed(self, address: str) -> float:
        """When the database or its log was last written. Opening a project makes a log, but an empty one."""
        files = _stats(self.folder / address / (DATABASE + ending) for ending in ("", "-wal"))
        return max((each.st_mtime for each in files if each.st_size), default=0.0)

    def _listed(self, address: str) -> Listed:
        folder, rows = self.folder / address, {}
        uri = f"{(folder / DATABASE).as_uri()}?mode=ro"
        # A damaged project is listed too, so that it can be deleted.
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as connection:
            found = connection.execute(f"{_SUMMARY} AND key NOT GLOB 'layers/*/*'")
            rows = {key: json.loads(value) for key, value in found}
        name = rows.pop("name", "")
        layers = [each["name"] for each in sorted(rows.values(), key=lambda each: each["place"])]
        size = sum(each.st_size for each in _stats([folder / DATABASE, *folder.glob("files/*")]))
        return Listed(address, name, layers, self._changed(address), size)


def _stats(paths: Iterable[Path]) -> Iterator[os.stat_result]:
    """The status of those files that exist."""
    for path in paths:
        with suppress(OSError):
            yield path.stat()
