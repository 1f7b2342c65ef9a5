"""A project's own copies of its data, from which its layers are made again. No other file is opened.

A file is kept as it came. The rows of a database are kept as Parquet, since its password is never stored.
"""

import dataclasses
import io
import secrets
import weakref
from collections.abc import Iterable, Mapping

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from ..core.metadata import Metadata
from ..errors import InputError, collect_notices
from ..export.about import stages
from ..layers.layer import Layer, from_sample, from_step, rebuild
from ..layers.limits import check_rows, check_unpacked
from ..layers.origin import Node, SampleNode, SourceNode, nodes, parse
from ..layers.report import LoadReport
from ..layers.sources import Upload
from .store import Store


class Sources:
    """The data in a store, and the layers that have been made from it and are still in use."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._made: weakref.WeakValueDictionary[Node, Layer] = weakref.WeakValueDictionary()

    def add_files(self, uploads: Iterable[Upload]) -> dict[str, str]:
        """Keep files, and return their checksums by name."""
        return {upload.name: self._store.add_file(upload.content) for upload in uploads}

    def files(self, checksums: Mapping[str, str]) -> list[Upload]:
        """The reverse of `add_files`."""
        return [Upload(name, self._store.file(checksum)) for name, checksum in checksums.items()]

    def has_files(self, node: SourceNode) -> bool:
        """Whether a source can be read again in another way."""
        return node.kind == "file" and all(self._store.has_file(checksum) for _, checksum in node.sha256)

    def lacking(self, root: Node) -> list[SourceNode]:
        """The sources of a layer that are not kept, either as files or as rows."""
        sources = [node for node in nodes(root) if isinstance(node, SourceNode)]
        return [node for node in sources if not (self.has_files(node) or self._table_key(node))]

    def keep(self, layer: Layer) -> None:
        """See to it that the layer can be made again. A source without files is kept as rows."""
        at_hand = {stage.node: stage for stage in stages(layer)}
        for node in self.lacking(layer.node):
            if node not in at_hand:
                raise InputError(
                    f"{layer.name!r} was made with {node.name!r}. Add that to the project first."
                )
            self._add_table(node, at_hand[node])
        self._made.update(at_hand)

    def layer(self, node: Node) -> Layer:
        """The layer with this origin, under any name."""
        layer = self._made.get(node)
        if layer is None:
            with collect_notices():  # They are in the layer's report.
                layer = self._made[node] = self._make(node)
        return layer

    def named(self, node: Node, name: str) -> Layer:
        """The layer with this origin under this name. Its data is shared for as long as it is held."""
        layer = self.layer(node)
        layer = self._made[node] = layer if layer.name == name else layer.renamed(name)
        return layer

    def _make(self, node: Node) -> Layer:
        if isinstance(node, SampleNode):
            return from_sample(node.name)
        if not isinstance(node, SourceNode):
            return from_step(node.step, *map(self.layer, node.inputs))
        if not self.has_files(node) and (key := self._table_key(node)):
            return self._read_table(node, key)
        return rebuild(node.to_origin(), lambda _: self.files(dict(node.sha256)))

    def _table_key(self, node: SourceNode) -> str | None:
        def reading(source: Node) -> object:
            assert isinstance(source, SourceNode)
            return source.shape, source.options, sorted(checksum for _, checksum in source.sha256)

        keys = self._store.matching("tables/.*")
        return next(
            (key for key in keys if reading(parse(self._store.get(key)["origin"])) == reading(node)), None
        )

    def _add_table(self, node: SourceNode, layer: Layer) -> None:
        if layer.holds == "raster":
            raise InputError(f"A project needs the file of the raster {node.name!r}. Give it too.")
        data = layer.data.copy(deep=False)
        Metadata(data).update(sources=[])
        aside = None if layer.set_aside is None else pd.DataFrame(layer.set_aside).astype("str")
        rows, set_aside = (
            None if each is None else self._store.add_file(_parquet(each)) for each in (data, aside)
        )
        entry = {
            "origin": node.to_origin(),
            "rows": rows,
            "set_aside": set_aside,
            "metadata": Metadata(data).to_dict(),
            "report": dataclasses.asdict(layer.report),
        }
        self._store.set(f"tables/{secrets.token_hex(4)}", entry, incidental=True)

    def _read_table(self, node: SourceNode, key: str) -> Layer:
        entry = self._store.get(key)
        try:
            data = _from_parquet(self._store.file(entry["rows"]), node.name)
            aside = entry["set_aside"] and _from_parquet(self._store.file(entry["set_aside"]), node.name)
            Metadata(data).update(**entry["metadata"])
            return Layer(node.name, data, LoadReport(**entry["report"]), node, aside)
        except InputError:
            raise
        except (pa.ArrowException, LookupError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(f"The saved rows of {node.name!r} are damaged. Load them again.") from error


def _parquet(table: pd.DataFrame) -> bytes:
    mixed = {name: "str" for name, dtype in table.dtypes.items() if dtype.name == "object"}
    buffer = io.BytesIO()
    table.astype(mixed).to_parquet(buffer)
    return buffer.getvalue()


def _from_parquet(content: bytes, name: str) -> pd.DataFrame:
    about = pyarrow.parquet.read_metadata(pa.BufferReader(content))
    check_rows(about.num_rows)
    check_unpacked(name, sum(about.row_group(each).total_byte_size for each in range(about.num_row_groups)))
    return (gpd.read_parquet if b"geo" in about.metadata else pd.read_parquet)(io.BytesIO(content))
