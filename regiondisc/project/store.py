"""A project's contents: JSON values by key, and files by checksum. A folder, if given, keeps a copy.

In the folder, the values are rows of one SQLite table, so a save happens whole or not at all. Each file lies
in ``files/`` under its SHA-256, and is written before any value that names it.
"""

import errno
import hashlib
import json
import os
import re
import secrets
import shutil
import sqlite3
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import InputError

VERSION = 1  # of the keys and their values, in a folder and in a project file alike
DATABASE = "project.sqlite"
CHECKSUM = re.compile(r"\b[0-9a-f]{64}\b")

_LOCK_SECONDS = 1.0
_RETRY_FACTOR = 20  # After a failed save, the next waits this many times as long as that one took.
# A deleted entry stays as a row without a value, so that other processes learn of it.
_TABLE = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT, serial INTEGER NOT NULL)"


class Store:
    """Values and files in memory, saved to `folder` after each transaction. Threads may share it.

    A failed save raises nothing: `problem` says why it failed, and the next transaction tries again.
    The folder is not made until there is a change that is not marked as `incidental`.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder, self.problem, self.deleted = folder, "", False
        self.lock = threading.RLock()
        self._texts: dict[str, str] = {}
        self._unsaved_keys: set[str] = set()
        self._unsaved_files: dict[str, bytes] = {}
        self._before: dict[str, str | None] | None = None
        self._worth_saving, self._serial, self._retry_at = False, 0, 0.0
        self._connection: sqlite3.Connection | None = None
        if folder and (folder / DATABASE).exists():
            try:
                self._read_rows(self._connect())
            except (OSError, sqlite3.Error) as error:
                raise InputError(f"The project in {str(folder)!r} cannot be opened: {error}.") from error

    @property
    def saved(self) -> bool:
        """Whether the folder exists and holds everything."""
        return self._connection is not None and not self.problem

    @property
    def in_transaction(self) -> bool:
        """Whether a transaction is open. Ask it while holding `lock`."""
        return self._before is not None

    def text(self, key: str) -> str | None:
        """A value as JSON text, which is quick to compare."""
        return self._texts.get(key)

    def get(self, key: str, default: Any = None) -> Any:
        """A copy of a value."""
        text = self._texts.get(key)
        return default if text is None else json.loads(text)

    def matching(self, pattern: str = ".*") -> list[str]:
        """The keys that match a regular expression as a whole."""
        with self.lock:
            return list(filter(re.compile(pattern, re.DOTALL).fullmatch, self._texts))

    def set(self, key: str, value: Any, incidental: bool = False) -> None:
        """Keep a value, or delete it with None. An `incidental` change is not one that the user made."""
        text = None if value is None else json.dumps(value, separators=(",", ":"), allow_nan=False)
        if text == self._texts.get(key):
            return
        with self.transaction() as before:
            if not incidental:
                before.setdefault(key, self._texts.get(key))
                self._worth_saving = True
            self._put(key, text)
            self._unsaved_keys.add(key)

    @contextmanager
    def transaction(self) -> Iterator[dict[str, str | None]]:
        """Group changes, which an error takes back. Yields the former texts of the keys that change."""
        with self.lock:
            if self._before is not None:
                yield self._before
                return
            before: dict[str, str | None] = {}
            self._before = before
            try:
                yield before
            except BaseException:
                for key, text in before.items():
                    self._put(key, text)
                raise
            finally:
                self._before = None
            self._save()

    def add_file(self, content: bytes) -> str:
        """Keep a file and return its checksum. Once it is saved, it takes no memory."""
        checksum = hashlib.sha256(content).hexdigest()
        with self.lock:
            if not self.has_file(checksum):
                self._unsaved_files[checksum] = content
        return checksum

    def has_file(self, checksum: str) -> bool:
        """Whether there is a file with this checksum."""
        return checksum in self._unsaved_files or bool(
            (path := self._path(checksum)) and os.path.isfile(path)
        )

    def file(self, checksum: str) -> bytes:
        """The content of a file."""
        with self.lock:
            if checksum in self._unsaved_files:
                return self._unsaved_files[checksum]
        with suppress(OSError):
            if path := self._path(checksum):
                return path.read_bytes()
        raise InputError("One of its files is missing from the project. Load that file again.")

    def drop_file(self, checksum: str) -> None:
        """Delete a file that no value names any longer, unless a saved value still does."""
        with self.lock, suppress(OSError):
            self._unsaved_files.pop(checksum, None)
            if self.saved and (path := self._path(checksum)):
                path.unlink()

    def refresh(self) -> None:
        """Take in what other processes have saved, and try again to save what could not be."""
        with self.lock:
            if self._connection and self.folder and not self.deleted:
                self.deleted = not os.path.exists(self.folder / DATABASE)
                with suppress(sqlite3.Error):  # The next save reports it.
                    self._read_rows(self._connection)
            self._save()

    def close(self) -> None:
        """Let go of the folder, which is about to be deleted. Nothing more is saved."""
        with self.lock:
            self.deleted = True
            if self._connection:
                self._connection.close()

    def _put(self, key: str, text: str | None) -> None:
        if text is None:
            self._texts.pop(key, None)
        else:
            self._texts[key] = text

    def _path(self, checksum: str) -> Path | None:
        return self.folder / "files" / checksum if self.folder and CHECKSUM.fullmatch(checksum) else None

    def _save(self) -> None:
        wanted = self.folder and self._worth_saving and self._unsaved_keys and not self.deleted
        if not wanted or (started := time.monotonic()) < self._retry_at:
            return
        try:
            connection = self._connect()
            self._write_files()
            self._write_rows(connection)
            self.problem = ""
        except (OSError, sqlite3.Error) as error:
            self.problem = str(getattr(error, "strerror", None) or error)
            self._retry_at = started + _RETRY_FACTOR * (time.monotonic() - started)

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            assert self.folder
            for folder in (self.folder.parent, self.folder, self.folder / "files"):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            path = self.folder / DATABASE
            if not path.exists():
                path.touch(0o600)  # SQLite gives its log the same permissions.
            connection = sqlite3.connect(path, _LOCK_SECONDS, isolation_level=None, check_same_thread=False)
            weakref.finalize(self, connection.close)
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            check_version(version or VERSION)
            # With a write-ahead log, a commit need not wait for the disk, and a crash cannot corrupt it.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            if not version:
                connection.executescript(f"BEGIN; {_TABLE}; PRAGMA user_version = {VERSION}; COMMIT")
            self._connection, self._worth_saving = connection, True
        return self._connection

    def _write_files(self) -> None:
        for checksum, content in list(self._unsaved_files.items()):
            path = self._path(checksum)
            assert path
            if shutil.disk_usage(path.parent).free < len(content):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            draft = path.with_name(f"{secrets.token_hex(8)}.part")
            try:
                draft.touch(0o600)
                with open(draft, "wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                os.replace(draft, path)
            finally:
                draft.unlink(missing_ok=True)
            del self._unsaved_files[checksum]

    def _write_rows(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            self._read_rows(connection)
            rows = [(key, self._texts.get(key), self._serial + 1) for key in self._unsaved_keys]
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
        self._serial += 1
        self._unsaved_keys.clear()

    def _read_rows(self, connection: sqlite3.Connection) -> None:
        newer = connection.execute("SELECT key, value, serial FROM entries WHERE serial > ?", [self._serial])
        for key, text, serial in newer.fetchall():
            self._serial = max(self._serial, serial)
            if key not in self._unsaved_keys:
                self._put(key, text)


def check_version(version: int) -> None:
    """Refuse a project that a later release wrote."""
    if version > VERSION:
        raise InputError(
            f"The project has format version {version}, which is newer than this release reads ({VERSION}). "
            "Upgrade regiondisc."
        )
