"""The names, overlays and districts that a project keeps for each layer. Discover and Publish share them."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import streamlit as st

from ... import columns
from ...core.annotations import Annotations
from ...core.memo import memo
from ...display.numbering import region_number
from ...display.places.annotations import LONGEST_NAME, annotated, one_line, overlays
from ...display.places.districts import name_column
from ...display.places.names import found_names
from ...layers.layer import Layer
from ...result import Result
from ...space.wgs84 import on_earth
from .. import state
from .controls import column_choices

_KEPT, _NAMES = "annotations", "region names"  # their names in a saved project
_ANCHORS = 100  # rows by which a renamed region is known again


def kept() -> dict[str, Any]:
    """The active layer's choices that can still be met, with layers by name.

    The keys are name_by, overlay, overlay_by, districts (a column), district_layer and district_column.
    """
    stored = state.recall(_KEPT, {})
    if not stored:
        return {}
    points, layers = state.active_layer().data, shape_layers()
    overlay = [name for name in stored.get("overlay", []) if name in layers]
    polygons = layers.get(stored.get("district_layer"))
    allowed: dict[str, Any] = {
        "name_by": points,
        "overlay_by": [column for name in overlay for column in layers[name].data],
        "districts": points,
        "district_layer": layers,
        "district_column": polygons.data if polygons else (),
    }
    valid = {
        name: stored[name] for name, choices in allowed.items() if name in stored and stored[name] in choices
    }
    return valid | ({"overlay": overlay} if overlay else {})


def keep(**changes: Any) -> None:
    """Store some of those choices. None takes one away."""
    chosen = state.recall(_KEPT, {}) | changes
    state.remember(_KEPT, {name: value for name, value in chosen.items() if value not in (None, [])})


def shape_layers() -> dict[str, Layer]:
    """The layers of polygons or lines that can be laid under the active one."""
    active = state.active_layer()
    return {
        name: layer
        for name, layer in state.layers().items()
        if layer.holds == "features"
        and name != active.name
        and on_earth(layer.data.crs) == on_earth(active.data.crs)
    }


def kept_overlay() -> Annotations:
    """The overlay by itself, which a map shows even while there is no result."""
    chosen = kept()
    layers = [state.layers()[name] for name in chosen.get("overlay", [])]
    return Annotations(
        overlay=overlays(state.active_layer().data, layers), overlay_by=chosen.get("overlay_by")
    )


def annotated_result(result: Result) -> Result:
    """The active layer's result with all that is kept for it. It is the same object until that changes."""
    given, renamed = kept(), state.recall(_NAMES, [])
    if not given and not renamed:
        return result
    if "overlay" in given:
        given["overlay"] = [state.layers()[name] for name in given["overlay"]]
    if "district_layer" in given:
        given["districts"] = state.layers()[given.pop("district_layer")]

    def build() -> Result:
        labels = [_region_of(result, entry) for entry in renamed]
        names = {
            label: entry["name"] for label, entry in zip(labels, renamed, strict=True) if label is not None
        }
        return annotated(result, names=names, **given)

    return memo(result, "annotated", build, (given, renamed))


def rename(result: Result, region: Hashable, name: str) -> None:
    """Keep a region's name, or take it away if it is empty. It stays with that place as the sliders move."""
    entries = [each for each in state.recall(_NAMES, []) if _region_of(result, each) != region]
    if name := one_line(name):
        rows = result.rows[result.regions.index.get_loc(region)]
        anchors = np.random.default_rng(0).choice(rows, min(len(rows), _ANCHORS), replace=False)
        pattern, sizes = result.regions["pattern"][region], {"size": len(rows), "of": len(result.points)}
        entries.append({"name": name, "pattern": pattern, "rows": sorted(anchors.tolist()), **sizes})
    state.remember(_NAMES, entries, undo="Rename a region")


def edit_name(result: Result, region: int) -> None:
    """Draw the box for a region's own name."""
    key = f"name-{state.controls_key()}-{id(result.regions)}-{region}"
    st.text_input(
        f"Name of region {region_number(region)}",
        result.annotations.names.get(region, ""),
        LONGEST_NAME,
        key,
        help="It goes on every map and export. Empty it for the automatic name.",
        on_change=lambda: rename(result, region, st.session_state[key]),
        placeholder=found_names(result, region + 1)[region],
    )


def edit(layer: Layer) -> None:
    """Draw the controls for the overlay and for the column that names regions."""
    chosen, layers = kept(), shape_layers()
    key = f"overlay-{state.controls_key()}"
    st.multiselect(
        "Lay under the regions",
        list(layers),
        chosen.get("overlay", []),
        key=key,
        help="Your polygons or lines, such as geology, districts or faults. Add them on the Data page.",
        on_change=_if_changed(key, chosen.get("overlay", []), lambda value: keep(overlay=value)),
        placeholder="Choose layers" if layers else "Add a layer on Data",
    )
    if shown := [layers[name].data for name in chosen.get("overlay", [])]:
        offered = [column for each in shown for column in columns.data_columns(each)]
        _choose("overlay_by", "Colour them by", list(dict.fromkeys(offered)), "outlines only")
    unset = "the nearest town" if on_earth(layer.data.crs) else "nothing"
    _choose("name_by", "Name regions by", column_choices(layer.data, ("category",)), unset)


def edit_districts(layer: Layer) -> None:
    """Draw the controls that say what the districts are."""
    chosen, key = kept(), f"districts-{state.controls_key()}"
    layers = {name: each.data for name, each in shape_layers().items() if _has_polygons(each)}
    sources = {f"The layer {name}": {"district_layer": name} for name in layers}
    sources |= {
        f"The column {name}": {"districts": name} for name in column_choices(layer.data, ("category",))
    }
    present = [place for place, source in enumerate(sources.values()) if source.items() <= chosen.items()]
    cleared = dict.fromkeys(["districts", "district_layer", "district_column"])
    st.selectbox(
        "Districts",
        list(sources),
        present[0] if present else None,
        key=key,
        help="A column of this layer, or a layer of polygons from the Data page.",
        on_change=_if_changed(
            key,
            list(sources)[present[0]] if present else None,
            lambda value: keep(**cleared | sources.get(value, {})),
        ),
        placeholder="Choose a column or a layer",
    )
    if (polygons := layers.get(chosen.get("district_layer", ""))) is not None:
        usual = memo(polygons, "name column", lambda: name_column(polygons))
        _choose("district_column", "Named by", columns.data_columns(polygons), str(usual or "their numbers"))


def _if_changed(key: str, shown: Any, store: Callable[[Any], None]) -> Callable[[], None]:
    """After an interrupted run a box can report the value it had, which must not undo a newer one."""

    def callback() -> None:
        if st.session_state[key] != shown:
            store(st.session_state[key])

    return callback


def _has_polygons(layer: Layer) -> bool:
    return memo(layer.data, "has polygons", lambda: layer.data.geom_type.str.contains("Polygon").any())


def _choose(name: str, label: str, choices: list[str], unset: str) -> None:
    value, key = kept().get(name), f"{name}-{state.controls_key()}-{hash(tuple(choices))}"
    st.selectbox(
        label,
        choices,
        choices.index(value) if value in choices else None,
        key=key,
        on_change=_if_changed(key, value if value in choices else None, lambda new: keep(**{name: new})),
        placeholder=unset,
    )


def _region_of(result: Result, entry: dict[str, Any]) -> Hashable | None:
    """The region of the same pattern that holds most of a renamed one, and is mostly made of it."""
    if entry["of"] != len(result.points) or result.regions.empty:
        return None
    labels = result.labels[entry["rows"]]
    counts = np.bincount(labels[labels >= 0], minlength=1)
    region, share = result.regions.iloc[counts.argmax()], counts.max() / len(labels)
    same = (
        share > 0.5
        and share * entry["size"] > region["n_points"] / 2
        and region["pattern"] == entry["pattern"]
    )
    return int(counts.argmax()) if same else None
