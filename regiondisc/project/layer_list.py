"""A project's list of layers: their names, their order, and the versions that each has had."""

import itertools
import logging
import os
import secrets
from collections.abc import Iterable
from typing import Any

from ..errors import InputError, listing
from ..layers.layer import Layer
from ..layers.origin import Node
from ..layers.sources import Upload, source_files
from . import keys
from .runs import node_of
from .sources import Sources
from .store import Store


class LayerList:
    """The layers in a store. Only the present version of each is held in memory."""

    def __init__(self, store: Store, sources: Sources) -> None:
        self._store, self._sources = store, sources
        self._made: dict[tuple[str, Node], Layer | str] = {}

    def made(self) -> dict[str, Layer | str]:
        """Each layer by name, oldest first, or else the reason why it cannot be made."""
        with self._store.lock:
            wanted = [
                (entry["name"], node_of(self._store.text(f"{key}/versions/{entry['version']}")))
                for key, entry in self._entries()
            ]
            self._made = {each: self._made.get(each) or self._make(*each) for each in wanted}
            return {name: layer for (name, _), layer in self._made.items()}

    def find(self, name: str) -> tuple[str, dict[str, Any]]:
        """The key and the stored entry of the layer of this name."""
        entries = {entry["name"]: (key, entry) for key, entry in self._entries()}
        if name not in entries:
            raise InputError(f"There is no layer {name!r}. The project has {listing(entries) or 'none'}.")
        return entries[name]

    def add(self, layer: Layer, files: Iterable[Upload] | None, incidental: bool) -> str:
        """Put a layer at the end, and return the name that it gets."""
        places = {entry["name"]: entry["place"] for _, entry in self._entries()}
        names = itertools.chain([layer.name], (f"{layer.name} ({n})" for n in itertools.count(2)))
        name, key = next(each for each in names if each not in places), f"layers/{secrets.token_hex(4)}"
        version = self._add_version(key, layer, files)
        entry = {"name": name, "place": 1 + max(places.values(), default=0), "version": version}
        self._store.set(key, entry, incidental)
        return name

    def replace(self, key: str, layer: Layer, files: Iterable[Upload] | None) -> None:
        """Make a layer the present version of the one with this key."""
        self._store.set(key, self._store.get(key) | {"version": self._add_version(key, layer, files)})

    def versions(self, key: str) -> dict[Node, int]:
        """The number of each origin that the layer with this key has had."""
        found = self._store.matching(f"{key}/versions/[0-9]+")
        return {node_of(self._store.text(each)): int(each.rpartition("/")[2]) for each in found}

    def _entries(self) -> list[tuple[str, dict[str, Any]]]:
        with self._store.lock:
            entries = [(key, self._store.get(key)) for key in self._store.matching(keys.LAYER)]
        return sorted(entries, key=lambda each: each[1]["place"])

    def _add_version(self, key: str, layer: Layer, files: Iterable[Upload] | None) -> int:
        if files is None:
            paths = [node.path for node in self._sources.lacking(layer.node) if node.kind == "file"]
            found = [file for path in paths if os.path.exists(path) for file in source_files(path)]
            files = [Upload(file.name, file.read()) for file in found]
        added = self._sources.add_files(files)
        self._sources.keep(layer)
        versions = self.versions(key)
        number = versions.get(layer.node, 1 + max(versions.values(), default=0))
        self._store.set(f"{key}/versions/{number}", layer.origin, incidental=True)
        for unused in set(added.values()) - keys.checksums(self._store, self._store.matching()):
            self._store.drop_file(unused)
        return number

    def _make(self, name: str, node: Node) -> Layer | str:
        try:
            return self._sources.named(node, name)
        except InputError as error:
            return str(error)
        except Exception as error:  # One layer must not make the whole project unusable.
            logging.getLogger(__name__).exception("A layer could not be made")
            return f"Reading it failed unexpectedly ({type(error).__name__})."
