"""Discover's map, with the controls under it."""

import functools
from typing import Any

import numpy as np
import streamlit as st

from ... import columns
from ...display.deck.points import placed
from ...display.deck.regions import region_box
from ...display.places.overlay import overlays_of
from ...layers.layer import Layer
from ...result import Result
from .. import state
from ..widgets import annotations, maps
from ..widgets.breaks import edit_breaks, kept_breaks
from . import depth, ranking, through_time

WIDTH, HEIGHT = 640, 500  # pixels, on a screen that is 1440 wide


def show(layer: Layer, result: Result | None, selected: int | None) -> None:
    """The points and regions. A click on a region selects it."""
    canvas = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        colour = st.selectbox(
            "Colour points by",
            columns.data_columns(layer.data),
            index=None,
            placeholder="Colour by…",
            key="colour",
            label_visibility="collapsed",
            persist_state="session",
        )
        focus = None if depth.is_from_the_side(result) else _zoom(layer, result, selected)
        with st.popover("Options", icon=":material/layers:", key="map-options", on_change="rerun") as box:
            if box.open:
                _edit_options(layer, colour, result, selected)
    depth.offer_depth(layer.data)
    breaks = kept_breaks(layer, colour)

    def pick(region: int) -> None:
        if result is not None:
            ranking.select(result, region)

    with canvas:
        if depth.show_from_the_side(result, colour, breaks, selected, pick):
            return
        show_map = functools.partial(
            maps.show_map,
            layer.data,
            key="map",
            colour=colour,
            breaks=breaks,
            footprints=state.recall("footprints", False),
            selected=selected,
            on_select=pick,
            overlays=overlays_of(annotations.kept_overlay()),
            focus=focus,
            tiles=st.session_state.get("tiles", False),
            dots=st.session_state.get("dots", False),
            height=HEIGHT,
            width=WIDTH,
        )
        through_time.with_slider(result, show_map)


def _zoom(layer: Layer, result: Result | None, selected: int | None) -> np.ndarray | None:
    """The button, and the box to show. The camera follows the user's choice of region, not the sliders."""
    place, pick = placed(layer.data), ranking.picks()
    zoom: dict[str, Any] = st.session_state.setdefault("zoom", {})
    if zoom.get("layer") != place.token:
        zoom.clear()
    if zoom and zoom.get("pick") != pick and result is not None and selected is not None:
        zoom.update(pick=pick, box=region_box(place, result, selected))
    st.button(
        "Show all" if zoom else "Zoom to region",
        key="zoom-button",
        icon=":material/zoom_out_map:" if zoom else ":material/center_focus_strong:",
        disabled=not zoom and selected is None,
        on_click=zoom.clear if zoom else lambda: zoom.update(layer=place.token),
    )
    return zoom.get("box")


def _footprints_only() -> None:
    key = f"footprints-{state.controls_key()}"
    st.toggle(
        "Footprints only",
        state.recall("footprints", False),
        key,
        "Hide the convex hulls. The filled footprints hold exactly each region's own points; "
        "a hull can cover others.",
        lambda: state.remember("footprints", st.session_state[key]),
    )


def _edit_options(layer: Layer, colour: str | None, result: Result | None, selected: int | None) -> None:
    """They stand side by side, as there is little room under the map."""
    with st.container(horizontal=True):
        _footprints_only()
        about = "Fetch the background from a tile server, usually Carto's, which sees what area you look at."
        _switch("tiles", "Online map", about, disabled=not maps.has_tiles(layer.data))
        if maps.has_dots_on_request(layer.data):
            _switch("dots", "Sharp points", "Give each point a tooltip. It is slow without a graphics card.")
    with st.container(horizontal=True, width=640):
        if result is not None and selected is not None:
            annotations.edit_name(result, selected)
        annotations.edit(layer)
        edit_breaks(layer, colour)


def _switch(name: str, label: str, about: str, disabled: bool = False) -> None:
    """A switch whose value lasts for the visit, also while it is not drawn."""
    held = st.session_state
    held[name] = st.toggle(label, held.get(name, False), f"{name}-switch", about, disabled=disabled)
