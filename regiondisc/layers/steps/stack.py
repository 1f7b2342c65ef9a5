"""Put several point layers into one, each becoming a class."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd

from ... import columns
from ...core.metadata import Metadata
from ...core.parameters import parameter
from ...errors import InputError, listing
from ..report import LoadReport
from .attaching import NewColumn, free_name, nullable, plain_unit, with_columns
from .base import Holds, Outcome, Step
from .placing import coordinates, frame_of, moved

# How many metres a place may move on its way into a projection and back.
ROUND_TRIP = 0.1


class StackLayers(Step):
    """See `stack_layers`."""

    function = "stack_layers"
    title = "Stack point layers"
    help = "Put the points of several layers into one. Each layer becomes a class."
    needs = ("points", "points")

    names: tuple[str, ...] = parameter("values", "Class names", "One for each layer.")

    def __post_init__(self) -> None:
        super().__post_init__()
        texts = {name for name in self.names if isinstance(name, str) and name.strip()}
        if len(texts) < max(2, len(self.names)):
            raise InputError(
                f"The names are {list(self.names)!r}, but two or more layers need a name each. "
                "Give each layer its own."
            )

    def needed(self) -> tuple[Holds, ...]:
        return self.needs[:1] * len(self.names)

    def run(self, *layers: pd.DataFrame) -> Outcome:
        sizes = [len(layer) for layer in layers]
        counts = ", ".join(f"{size:,} of {name!r}" for size, name in zip(sizes, self.names, strict=True))
        report = LoadReport([f"Stacked {sum(sizes):,} points: {counts}."])
        geometry = _common_geometry(layers, report)
        tables, units, coordinates = _aligned(layers, self.names, report)
        stacked = gpd.GeoDataFrame(pd.concat(tables, ignore_index=True), geometry=geometry)
        Metadata(stacked).update(units=units, coordinates=coordinates)
        source = np.repeat(np.arange(len(layers)), sizes)
        classes = [NewColumn(name, source == number) for number, name in enumerate(self.names)]
        layer_names = NewColumn("layer", pd.array(self.names, dtype="str").take(source))
        return Outcome(with_columns(stacked, [*classes, layer_names], report), report)


def stack_layers(*layers: pd.DataFrame, names: Iterable[str]) -> Any:
    """All the layers' points, with a yes/no column for each of `names` and a category column ``layer``.

    Columns of one name are joined if their kind and unit agree. The CRS is the first layer's, or
    longitude and latitude if that cannot show every point.

    Parameters
    ----------
    *layers
        Two or more layers of points.
    names
        One name for each layer.
    """
    return StackLayers(names)(*layers)  # type: ignore[arg-type]


@dataclass
class _Slot:
    """A column of the stack. `source` is its name in the layers."""

    source: str
    name: str
    kind: str
    unit: str


def _common_geometry(layers: tuple[pd.DataFrame, ...], report: LoadReport) -> Any:
    crs = layers[0].crs
    if not all(_shows(crs, layer) for layer in layers if layer.crs != crs):
        report.assumed.append(
            f"{crs.name} cannot show every point, so the stack is in longitude and latitude."
        )
        crs = crs.geodetic_crs
    shapes = [(layer.geometry if layer.crs == crs else layer.geometry.to_crs(crs)) for layer in layers]
    return pd.concat(shapes, ignore_index=True).array


def _shows(crs: Any, layer: pd.DataFrame) -> bool:
    xy = coordinates(layer)
    xy = xy[~np.isnan(xy[:, 0])]
    there = moved(xy, layer.crs, crs)
    if crs.is_geographic:
        return True
    back = moved(there, crs, layer.crs)
    if np.isnan(back).any():
        return False
    frame = frame_of(layer)
    return bool(np.allclose(frame.cartesian(back), frame.cartesian(xy), rtol=0, atol=ROUND_TRIP))


def _aligned(
    layers: tuple[pd.DataFrame, ...], names: tuple[str, ...], report: LoadReport
) -> tuple[list[pd.DataFrame], dict[str, str], list[str]]:
    """Each layer's columns under their names in the stack, and the stack's units and coordinate columns."""
    slots: list[_Slot] = []
    tables = []
    for layer, layer_name in zip(layers, names, strict=True):
        table = {}
        for name in columns.data_columns(layer):
            slot = _slot_for(layer, name, layer_name, slots, report)
            table[slot.name] = nullable(layer[name])
            if columns.qualifier_name(name) in layer:
                table[columns.qualifier_name(slot.name)] = layer[columns.qualifier_name(name)]
        tables.append(pd.DataFrame(table, index=layer.index))
    if partial := [slot.name for slot in slots if not all(slot.name in table for table in tables)]:
        report.found.append(f"Empty for the layers that lack them: {listing(partial, most=8)}.")
    placed = {name for layer in layers for name in Metadata(layer).coordinates}
    units = {slot.name: slot.unit for slot in slots if slot.unit}
    return tables, units, [slot.name for slot in slots if slot.source in placed]


def _slot_for(
    layer: pd.DataFrame, name: str, layer_name: str, slots: list[_Slot], report: LoadReport
) -> _Slot:
    """The stack's column that takes a layer's column: the first that fits, or else a new one."""
    kind, unit = columns.kind(layer[name]), columns.unit(layer, name)
    for slot in slots:
        same_unit = not (unit and slot.unit) or plain_unit(unit) == plain_unit(slot.unit)
        if slot.source == name and slot.kind == kind and same_unit:
            slot.unit = slot.unit or unit
            return slot
    target, taken = name, ["geometry", *(slot.name for slot in slots)]
    if free_name(name, taken) != name:
        target = free_name(f"{name} ({layer_name})", taken)
        report.assumed.append(f"{name!r} has another kind or unit in {layer_name!r}, and became {target!r}.")
    slots.append(_Slot(name, target, kind, unit))
    return slots[-1]
