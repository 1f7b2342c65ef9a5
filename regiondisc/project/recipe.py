"""Recipes: the sources, steps and settings of a search, as one JSON file that holds data only."""

import dataclasses
import json
import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, Self

from sqlalchemy import make_url

from ..core.parallel import Callback
from ..errors import InputError, listing, notify
from ..export.about import repeat_notices, stages
from ..export.writing import AnyPath, write_whole
from ..layers.layer import Layer, from_step, rebuild
from ..layers.origin import Node, SourceNode, StepNode, from_disk, from_uploads, nodes, parse
from ..layers.sources import Upload
from ..result import Result
from ..settings import Settings
from ..study import Study
from ..version import program
from .script import script

FORMAT, VERSION = "regiondisc recipe", 1
MAX_BYTES = 10_000_000

_FIELDS = {"format": str, "version": int, "program": str, "name": str, "layer": dict, "settings": dict}


@dataclass(frozen=True)
class Recipe:
    """How a layer was made, and the settings to search it with. Make one with `of` or `read`.

    Parameters
    ----------
    name
        The layer's name.
    node
        The layer's origin: its sources and steps.
    settings
        The measure, the algorithm and the other arguments of `discover`.
    program
        The release that wrote the recipe.
    """

    name: str
    node: Node
    settings: Settings
    program: str = dataclasses.field(default_factory=program)

    @classmethod
    def of(cls, layer: Layer, settings: Settings) -> Self:
        """The recipe of a layer under some settings.

        Parameters
        ----------
        layer
            A layer of points.
        settings
            How to search it. A measure of your own is code, and is refused.
        """
        settings.to_dict()
        return cls(layer.name, layer.node, settings)

    @classmethod
    def read(cls, path: AnyPath) -> Self:
        """A recipe from a file that you trust.

        Parameters
        ----------
        path
            The recipe's file. The paths in it count from its folder.
        """
        file = Path(os.path.realpath(os.path.expanduser(path)))
        try:
            with open(file, "rb") as opened:
                recipe = cls.from_json(opened.read(MAX_BYTES + 1))
        except OSError as error:
            raise InputError(
                f"{os.fspath(path)!r} cannot be read: {error.strerror}. Check its name."
            ) from error
        return dataclasses.replace(
            recipe, node=_moved(recipe.node, lambda each, name: _found(each, name, file.parent))
        )

    @classmethod
    def from_json(cls, content: bytes | str) -> Self:
        """A recipe from anyone. Nothing is opened; see `layer_from`.

        Parameters
        ----------
        content
            The text of a recipe's file.
        """
        fields = _checked_fields(content)
        try:
            recipe = cls(
                fields["name"],
                parse(fields["layer"]),
                Settings.from_dict(fields["settings"]),
                fields["program"],
            )
            hash(recipe)
        except InputError as error:
            raise InputError(f"The recipe cannot be used. {error}") from error
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            raise _damaged("a value is of the wrong kind") from error
        return recipe

    def to_json(self, folder: AnyPath | None = None) -> str:
        """The file's text.

        Parameters
        ----------
        folder
            Where its paths count from. Without one, they are bare file names.
        """
        node = _moved(self.node, lambda path, name: _relative(path, name, folder))
        values = [FORMAT, VERSION, self.program, self.name, node.to_origin(), self.settings.to_dict()]
        return json.dumps(dict(zip(_FIELDS, values, strict=True)), indent=2, ensure_ascii=False) + "\n"

    def save(self, path: AnyPath, *, overwrite: bool = False) -> None:
        """Write the recipe, whole or not at all, and never over one of its sources.

        Parameters
        ----------
        path
            A JSON file. The paths in the recipe count from its folder.
        overwrite
            Whether to replace a file that is neither a recipe nor an unchanged export.
        """
        folder = os.path.dirname(os.path.realpath(os.path.expanduser(path)))
        write_whole(path, self.to_json(folder).encode(), self.files(), overwrite)

    def to_python(self) -> str:
        """A script that gives the same result."""
        return script(self.node.to_origin(), self.settings)

    def files(self) -> list[str]:
        """The paths of the files that it reads."""
        paths = [_local_path(node) for node in nodes(self.node) if isinstance(node, SourceNode)]
        return [path for path in paths if path]

    def layer(self) -> Layer:
        """Open the sources and repeat the steps. A source that has changed is refused."""
        self._note_release()
        for path in self.files():
            if not os.path.exists(path):
                raise InputError(
                    f"The recipe needs {path!r}, which is missing. Put it there, or beside the recipe."
                )
        layer = _searchable(rebuild(self.node.to_origin(), from_disk(), self.name))
        repeat_notices(layer)
        return layer

    def layer_from(self, uploads: Iterable[Upload] = (), loaded: Iterable[Layer] = ()) -> Layer:
        """Like `layer`, but opening no path or database.

        Parameters
        ----------
        uploads
            Files, which are matched to the recipe's sources by checksum.
        loaded
            Layers, which stand in for sources and steps that were made in the same way.
        """
        known, resolve = _by_content(loaded), from_uploads(uploads)

        def made(node: Node) -> Layer:
            if (key := _content(node)) not in known:
                if isinstance(node, StepNode):
                    known[key] = from_step(node.step, *map(made, node.inputs))
                else:
                    known[key] = rebuild(node.to_origin(), resolve)
            return known[key]

        self._note_release()
        return known.get(_content(self.node)) or _searchable(made(self.node)).renamed(self.name)

    def needs(self, loaded: Iterable[Layer] = ()) -> list[SourceNode]:
        """The files and databases that are still needed.

        Parameters
        ----------
        loaded
            As for `layer_from`.
        """
        known = _by_content(loaded)

        def lacking(node: Node) -> list[SourceNode]:
            if _content(node) in known:
                return []
            if isinstance(node, StepNode):
                return [source for each in node.inputs for source in lacking(each)]
            return [node] if isinstance(node, SourceNode) else []

        return list(dict.fromkeys(lacking(self.node)))

    def run(self, progress: Callback | None = None, executor: Executor | None = None) -> Result:
        """Make the `layer` and search it.

        Parameters
        ----------
        progress, executor
            As for `discover`.
        """
        return Study(self.layer().data).run(self.settings, progress, executor)

    def _note_release(self) -> None:
        if self.program != program():
            notify(
                f"The recipe was saved by {self.program}, and this is {program()}. The regions may differ."
            )


def _checked_fields(content: bytes | str) -> dict[str, Any]:
    remedy = "Choose a file saved on the Publish page or with --save-recipe."
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is over {MAX_BYTES // 10**6} MB, so it is no recipe. {remedy}")
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno}: {error.msg})" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"The file is not valid JSON{where}, so it is no recipe. {remedy}") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f"The file is JSON, but not a recipe. {remedy}")
    version = fields.get("version")
    if type(version) is not int or version < 1:
        raise _damaged(f"its version is {version!r}, not a whole number from 1")
    if version > VERSION:
        raise InputError(
            f"The recipe has format version {version}, which is newer than this release reads ({VERSION}). "
            "Upgrade regiondisc."
        )
    if wrong := [name for name in _FIELDS | fields if type(fields.get(name)) is not _FIELDS.get(name)]:
        raise _damaged(f"{listing(wrong)} is missing, unknown or of the wrong kind")
    return fields


def _damaged(fault: str) -> InputError:
    return InputError(f"The recipe is damaged: {fault}. Save it again.")


def _searchable(layer: Layer) -> Layer:
    if layer.holds != "points":
        raise _damaged(f"it makes a layer of the kind {layer.holds!r}, and only points can be searched")
    return layer


def _local_path(node: SourceNode) -> str:
    """The path of a file or of a SQLite database. A database server has none."""
    if node.kind == "file":
        return node.path
    return (make_url(node.path).database or "") if node.path.startswith("sqlite") else ""


def _moved(node: Node, change: Callable[[str, str], str]) -> Node:
    """The origin with each source's path changed. `change` is given the path and the file's name."""
    if isinstance(node, StepNode):
        return dataclasses.replace(node, inputs=tuple(_moved(each, change) for each in node.inputs))
    if isinstance(node, SourceNode) and (path := _local_path(node)):
        path = change(path, _file_name(node, path))
        if node.kind == "database":
            path = make_url(node.path).set(database=path).render_as_string()
        return dataclasses.replace(node, path=path)
    return node


def _file_name(node: SourceNode, path: str) -> str:
    """A backslash parts folders on Windows. Elsewhere it may be in a name, as the checksums then show."""
    name = Path(path).name
    return name if name in dict(node.sha256) or os.path.lexists(path) else PureWindowsPath(path).name


def _relative(path: str, name: str, folder: AnyPath | None) -> str:
    if folder is None or not os.path.lexists(path):  # An upload has only a name.
        return name
    real = Path(os.path.realpath(Path(path).parent), name)
    start = Path(os.path.realpath(folder))
    return Path(os.path.relpath(real, start) if real.anchor == start.anchor else real).as_posix()


def _found(path: str, name: str, folder: Path) -> str:
    """The recorded place, unless the file is only to be found beside the recipe."""
    recorded, beside = os.path.normpath(folder / path), str(folder / name)
    return beside if os.path.exists(beside) and not os.path.exists(recorded) else recorded


def _content(node: Node) -> Hashable:
    """What decides a layer's data: all of its origin but the names and places of the files."""
    if isinstance(node, StepNode):
        return node.step, *map(_content, node.inputs)
    if isinstance(node, SourceNode):
        return node.shape, node.options, *sorted(digest for _, digest in node.sha256)
    return node


def _by_content(layers: Iterable[Layer]) -> dict[Hashable, Layer]:
    layers = list(layers)
    earlier = [stage for layer in layers for stage in stages(layer)]
    return {_content(layer.node): layer for layer in [*earlier, *layers]}
