"""The keys of a project's store, which are its format, and which of them are still needed.

=================================  ========================================================================
``name``, ``active``               The project's name, and the id of the layer last searched.
``layers/ID``                      A layer's name, its place in the list, and its present version.
``layers/ID/versions/N``           The origin of each version that it has had, from 1.
``layers/ID/settings``             Its present settings.
``layers/ID/questions/MEASURE``    The settings last used with each measure.
``layers/ID/runs/RUN``             A run, with the number of the version that it was made on.
``[layers/ID/[versions/N/]]        What a page keeps: for the project, a layer, or one version of it.
pages/NAME``
``tables/KEY``                     The rows of a source that has no files, such as a database.
``actions/done|undone/N``          What Undo and Redo would restore. A project file has none.
=================================  ========================================================================

Removing a layer deletes only ``layers/ID``. The rest goes once Undo can no longer bring it back.
"""

import re
from collections.abc import Iterable

from .store import CHECKSUM, Store

LAYER = "layers/[0-9a-f]+"
VERSION = f"{LAYER}/versions/[0-9]+"
RUN = f"{LAYER}/runs/[0-9a-f]+"
SETTINGS = f"{LAYER}/(settings|questions/[^/]+)"
PAGE = f"({LAYER}/(versions/[0-9]+/)?)?pages/.+"


def page(owner: str, name: str) -> str:
    """The key of what a page keeps for a layer, for a version, or, with no `owner`, for the project."""
    return f"{owner}/pages/{name}".lstrip("/")


def start_of(key: str, pattern: str) -> str | None:
    """The key of the layer or the version that a key belongs to.

    >>> start_of("layers/3f/runs/a0", LAYER), start_of("name", LAYER)
    ('layers/3f', None)
    """
    found = re.match(pattern, key)
    return found[0] if found else None


def checksums(store: Store, keys: Iterable[str]) -> set[str]:
    """The checksums that the values of these keys name."""
    return {each for key in keys for each in CHECKSUM.findall(store.text(key) or "")}


def in_use(store: Store, undoable: Iterable[str]) -> list[str]:
    """All keys but those of layers that are gone for good. `undoable` keys may yet come back."""
    layers = {None, *store.matching(LAYER), *undoable}
    return _with_tables(store, [key for key in store.matching() if start_of(key, LAYER) in layers])


def to_share(store: Store) -> list[str]:
    """The keys for a project file: no removed layer, no actions, and no past version that has no work."""
    layers = store.matching(LAYER)
    versions = {
        f"{start_of(key, LAYER)}/versions/{store.get(key)['version']}"
        for key in [*layers, *store.matching(RUN)]
    }
    versions.update(filter(None, (start_of(key, VERSION) for key in store.matching(PAGE))))
    keys = [
        key
        for key in store.matching("(?!actions/).*")
        if start_of(key, LAYER) in (None, *layers) and start_of(key, VERSION) in (None, *versions)
    ]
    return _with_tables(store, keys)


def _with_tables(store: Store, keys: list[str]) -> list[str]:
    """The keys, less the tables that none of the others needs."""
    others = [key for key in keys if not key.startswith("tables/")]
    named = checksums(store, others)
    tables = store.matching("tables/.*")
    return others + [key for key in tables if named & set(store.get(key)["origin"]["sha256"].values())]
