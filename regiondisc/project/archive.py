"""A project as one file: a zip of ``project.json`` and the data. It holds no code and no password."""

import io
import json
import re
import zipfile
from typing import Any

from ..errors import InputError
from ..layers.formats.archive import open_zip, zip_members
from ..layers.limits import check_file
from ..version import program
from . import keys
from .runs import all_runs, node_of, settings_of
from .store import VERSION, Store, check_version

FORMAT, SUFFIX = "regiondisc project", ".regiondisc"
MANIFEST = "project.json"
MAX_MANIFEST_BYTES = 100_000_000
MAX_ENTRIES = 10_000

_KEYS = re.compile(
    "|".join(["name", "active", "tables/.+", keys.LAYER, keys.VERSION, keys.RUN, keys.SETTINGS, keys.PAGE]),
    re.DOTALL,
)
_REMEDY = "Choose a file that was downloaded on the Projects page."


def pack(store: Store) -> bytes:
    """The file's content."""
    with store.lock:
        shared = keys.to_share(store)
        entries, checksums = {key: store.get(key) for key in sorted(shared)}, keys.checksums(store, shared)
    manifest = {"format": FORMAT, "version": VERSION, "program": program(), "entries": entries}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for checksum in filter(store.has_file, sorted(checksums)):
            archive.writestr(f"files/{checksum}", store.file(checksum))
    return buffer.getvalue()


def unpack(name: str, content: bytes, store: Store) -> None:
    """Fill an empty store from a file, which may come from anyone. If it is refused, nothing is saved."""
    check_file(name, len(content))
    if not content.startswith(b"PK"):
        raise InputError(f"{name!r} is not a project. {_REMEDY}")
    archive = open_zip(name, content)
    members = {file.name: file for file in zip_members(archive)}
    if MANIFEST not in members:
        raise InputError(f"{name!r} is a zip file, but not a project. {_REMEDY}")
    for member in archive.infolist():
        check_file(member.filename, member.file_size)
    if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise InputError(f"The settings in {name!r} take over {MAX_MANIFEST_BYTES // 10**6} MB, the limit.")
    try:
        with store.transaction():
            for key, value in _entries(name, json.loads(members[MANIFEST].read())).items():
                store.set(key, value)
            _check(store)
            for checksum in keys.checksums(store, store.matching()):
                file = members.get(f"files/{checksum}")
                if file and store.add_file(file.read()) != checksum:
                    raise ValueError("a file differs from its checksum")
    except InputError:
        raise
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"The project {name!r} is damaged. Download or copy it again.") from error


def _entries(name: str, manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest.get("format") != FORMAT:
        raise InputError(f"{name!r} is not a project. {_REMEDY}")
    check_version(manifest["version"])
    entries = manifest["entries"]
    if len(entries) > MAX_ENTRIES:
        raise InputError(f"{name!r} has over {MAX_ENTRIES:,} layers, runs and settings, which is the limit.")
    if not all(map(_KEYS.fullmatch, entries)):
        raise ValueError("an unknown key")
    return entries


def _check(store: Store) -> None:
    """Read each value once, so that a wrong one is refused now."""
    for key in store.matching(keys.VERSION):
        hash(node_of(store.text(key)))
    for key in store.matching(keys.SETTINGS):
        hash(settings_of(store.text(key)))
    for key in store.matching("tables/.*"):
        node_of(json.dumps(store.get(key)["origin"]))
    layers = [store.get(key) for key in store.matching(keys.LAYER)]
    texts = [store.get("name", ""), store.get("active", ""), *(layer["name"] for layer in layers)]
    numbers = [layer[part] for layer in layers for part in ("place", "version")]
    if {*map(type, texts)} != {str} or {*map(type, numbers)} - {int}:
        raise TypeError("a name or a number of the wrong kind")
    if len({layer["name"] for layer in layers}) < len(layers):
        raise ValueError("two layers of one name")
    all_runs(store)
    keys.to_share(store)
