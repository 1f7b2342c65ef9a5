"""A project: layers, their settings and their runs, with undo and redo."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, Self

from ..errors import InputError
from ..export.writing import AnyPath, write_whole
from ..layers.layer import Layer
from ..layers.limits import check_file
from ..layers.origin import Node
from ..layers.sources import Upload
from ..measures import Measure
from ..result import Result
from ..settings import Settings
from ..study import Study
from . import archive, keys, runs
from .first_settings import first_settings, fit, for_question
from .layer_list import LayerList
from .runs import Run, settings_of
from .sources import Sources
from .store import Store
from .undo import UndoStack

Scope = Literal["project", "layer", "version"]


class Project:
    """Layers with their data, the settings of each, and the runs made on them.

    ``Project()`` is an empty one in memory, and `Project.open` reads a file from the dashboard or from
    `save`. Layers are addressed by name. `history` has ``undo()`` and ``redo()``.

    Parameters
    ----------
    store
        Where the contents are held. The dashboard gives one that saves every change.

    Examples
    --------
    >>> from regiondisc.layers.layer import from_sample
    >>> project = Project()
    >>> project.remove_layer(project.add_layer(from_sample("kola")).name)
    >>> project.history.undo()
    True
    >>> len(project.layers["Kola soils"].data)
    606
    """

    def __init__(self, store: Store | None = None) -> None:
        self.store = store or Store()
        self.history, self.sources = UndoStack(self.store), Sources(self.store)
        self._layers = LayerList(self.store, self.sources)

    @classmethod
    def open(cls, path: AnyPath) -> Self:
        """Read a project file. No other file, and no database, is opened.

        Parameters
        ----------
        path
            A ``.regiondisc`` file.
        """
        project, name = cls(), os.fspath(path)
        try:
            with open(os.path.expanduser(path), "rb") as file:
                check_file(name, os.fstat(file.fileno()).st_size)
                archive.unpack(name, file.read(), project.store)
        except OSError as error:
            raise InputError(f"{name!r} cannot be read: {error.strerror}. Check its name.") from error
        return project

    def save(self, path: AnyPath, *, overwrite: bool = False) -> None:
        """Write the project with its data as one file, whole or not at all.

        Parameters
        ----------
        path
            By custom, it ends in ``.regiondisc``.
        overwrite
            Whether to replace a file that exists, such as an earlier copy of the project.
        """
        write_whole(path, archive.pack(self.store), overwrite=overwrite)

    @property
    def name(self) -> str:
        """The name that it was given, if any. It can be set."""
        return self.store.get("name", "")

    @name.setter
    def name(self, name: str) -> None:
        self.store.set("name", name.strip() or None)

    @property
    def layers(self) -> dict[str, Layer]:
        """The layers by name, oldest first. Each is read when first needed; see also `unreadable`."""
        return {name: layer for name, layer in self._layers.made().items() if isinstance(layer, Layer)}

    @property
    def unreadable(self) -> dict[str, str]:
        """The layers that are kept but cannot be made here, each with the reason."""
        return {name: reason for name, reason in self._layers.made().items() if isinstance(reason, str)}

    @property
    def runs(self) -> list[Run]:
        """The runs, newest first: all named ones, and the latest others."""
        return runs.all_runs(self.store)

    def add_layer(
        self, layer: Layer, files: Iterable[Upload] | None = None, incidental: bool = False
    ) -> Layer:
        """Keep a layer with a copy of its data, and return it as kept. A name that is taken gets a number.

        Parameters
        ----------
        layer
            The layer.
        files
            The uploads that it was read from. If None, its files are read from their paths.
        incidental
            Whether this is no work of the user's, and so nothing to undo.
        """
        with self.action(f"Add {layer.name}"):
            name = self._layers.add(layer, files, incidental)
            return self.layers[name]

    def replace_layer(self, name: str, layer: Layer, files: Iterable[Upload] | None = None) -> Layer:
        """Make `layer` the next version of the named one. The runs stay, and the settings if they fit.

        Parameters
        ----------
        name
            The layer to replace. It keeps this name.
        layer, files
            As for `add_layer`.
        """
        with self.action(f"Change {name}"):
            key = self.key(name)
            self._layers.replace(key, layer, files)
            if (text := self.store.text(f"{key}/settings")) and not fit(settings_of(text), layer):
                self.store.set(f"{key}/settings", None)
            return self.layers[name]

    def remove_layer(self, name: str) -> None:
        """Take out a layer, with its settings and runs.

        Parameters
        ----------
        name
            The layer's name.
        """
        with self.action(f"Remove {name}"):
            self.store.set(self.key(name), None)
        self._layers.made()  # It lets go of the layer's data.

    def versions(self, name: str) -> list[Node]:
        """The origins that the layer of this `name` has had."""
        return list(self._layers.versions(self.key(name)))

    def settings(self, name: str) -> Settings:
        """A layer's settings: at first, those that suit its columns.

        Parameters
        ----------
        name
            The layer's name.
        """
        with self.store.lock:
            key = f"{self.key(name)}/settings"
            if self.store.text(key) is None:
                self.store.set(key, first_settings(self.layers[name]).to_dict(), incidental=True)
            return settings_of(self.store.text(key))

    def set_settings(self, name: str, settings: Settings) -> None:
        """Give a layer new settings. Those of its former question are kept too.

        Parameters
        ----------
        name
            The layer's name.
        settings
            The new ones.
        """
        with self.store.transaction():
            key = self.key(name)
            text = self.store.text(f"{key}/settings")
            if text and (before := settings_of(text)) == settings:
                return
            if text and before.measure.key != settings.measure.key:
                self.store.set(f"{key}/questions/{before.measure.key}", before.to_dict())
            self.store.set(f"{key}/settings", settings.to_dict())

    def question(self, name: str, kind: type[Measure]) -> Settings:
        """The settings that a layer last had for a question, or else those that it would start with.

        Parameters
        ----------
        name
            The layer's name.
        kind
            The class of the question's measure, such as `Hotspot`.
        """
        present, layer = self.settings(name), self.layers[name]
        if type(present.measure) is kind:
            return present
        text = self.store.text(f"{self.key(name)}/questions/{kind.key}")
        return (
            settings_of(text)
            if text and fit(settings_of(text), layer)
            else for_question(kind, layer, present)
        )

    def record(self, name: str, result: Result, seconds: float = 0.0) -> Run:
        """Keep a search as a run.

        Parameters
        ----------
        name
            The layer that was searched, as it is now.
        result
            What the search gave.
        seconds
            How long it took.
        """
        with self.store.lock:
            key = self.key(name)
            runs.record(self.store, key, self.store.get(key)["version"], result.settings, result, seconds)
            return self.runs[0]

    def name_run(self, run: Run, name: str) -> None:
        """Name a run, which keeps it for good.

        Parameters
        ----------
        run
            One of `runs`.
        name
            An empty one takes the name away.
        """
        with self.store.lock:
            if entry := self.store.get(run.key):
                self.store.set(run.key, entry | {"name": name.strip()})

    def layer_of(self, run: Run) -> Layer:
        """The layer as it was when a run was made.

        Parameters
        ----------
        run
            One of `runs`.
        """
        return self.sources.layer(run.node).renamed(run.layer)

    def result(self, run: Run) -> Result:
        """Repeat a run, on its own version of the layer.

        Parameters
        ----------
        run
            One of `runs`.
        """
        return Study(self.layer_of(run).data).run(run.settings)

    def recall(self, name: str, layer: str = "", scope: Scope = "layer") -> Any:
        """What a page of the dashboard keeps under a `name`, as JSON values, or None.

        Parameters
        ----------
        name
            The page's name for it.
        layer
            The layer that it belongs to, unless the scope is the project.
        scope
            Whether it is kept for the project, for the layer, or only for the layer's present version.
        """
        return self.store.get(keys.page(self.key(layer, scope), name))

    def key(self, name: str, scope: Scope = "layer") -> str:
        """The store's key for the layer of this `name`, or by `scope` for its version or the project."""
        if scope == "project":
            return ""
        key, entry = self._layers.find(name)
        return key if scope == "layer" else f"{key}/versions/{entry['version']}"

    @contextmanager
    def action(self, label: str) -> Iterator[None]:
        """Make the block's changes one step of undo, under a `label`. Data that is out of its reach goes."""
        store = self.store
        with store.lock:
            outermost, named = not store.in_transaction, keys.checksums(store, store.matching())
            with self.history.action(label):
                yield
            if outermost:
                with store.transaction():
                    needed = keys.in_use(store, self.history.changed_keys())
                    for key in set(store.matching()).difference(needed):
                        store.set(key, None, incidental=True)
                for checksum in named - keys.checksums(store, needed):
                    store.drop_file(checksum)
