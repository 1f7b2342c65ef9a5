"""Sources that the Data page is reading, with the options that the visitor has corrected so far."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from ...core.memo import memo
from ...errors import InputError
from ...layers.layer import Layer, from_source
from ...layers.read import LoadReport, ReadError, ReadOptions, Shape, Source
from .. import state

_SHOWN, _UNREAD = "data-shown", "data-unread"


@dataclass(eq=False)
class Draft:
    """A source and how to read it. `error` and `report` are those of the latest attempt."""

    title: str
    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)
    shape: Shape | None = None
    error: str = ""
    report: LoadReport = field(default_factory=LoadReport)
    due: bool = True
    token: str = ""


def draft_of(layer: Layer) -> Draft | None:
    """The draft that a layer was read from, if it was read on this page."""
    return next(iter(_holder(layer)), None)


def unread() -> list[Draft]:
    """The sources that have not become layers yet."""
    return st.session_state.setdefault(_UNREAD, [])


def shown_layer() -> Layer | None:
    """The layer to look at: the active one, unless the visitor picked polygons or a table here."""
    layers = state.layers()
    picked = layers.get(st.session_state.get(_SHOWN, ""))
    if picked is not None and picked.holds != "points":
        return picked
    return state.active_layer() if state.point_layers() else next(iter(layers.values()), None)


def show(name: str) -> None:
    """Look at this layer. A layer of points also becomes the active one."""
    st.session_state[_SHOWN] = name
    if name in state.point_layers():
        state.set_active(name)


def read_what_is_due() -> None:
    """Read new sources, and again those whose options changed. A failure leaves all layers as they were."""
    pairs: list[tuple[Draft | None, Layer | None]] = [
        (draft_of(each), each) for each in state.layers().values()
    ]
    for draft, old in [*pairs, *((draft, None) for draft in unread())]:
        if draft and draft.due:
            with st.spinner("Reading…", show_time=True):
                layer = _attempt(draft)
                if layer is not None:
                    _keep(layer, draft, old)
                draft.due = False


def _attempt(draft: Draft) -> Layer | None:
    draft.token, draft.error = secrets.token_hex(4), ""
    try:
        layer = from_source(draft.source, draft.options, draft.shape or "points")
        if draft.shape is None and layer.report.reduced:
            draft.shape = "features"
            layer = from_source(draft.source, draft.options, draft.shape)
    except InputError as error:
        draft.error = str(error)
        draft.report = error.report if isinstance(error, ReadError) else draft.report
        return None
    except Exception:
        draft.error, draft.due = "It could not be read. Save it again as CSV or GeoPackage.", False
        raise
    draft.report = layer.report
    return layer


def _keep(layer: Layer, draft: Draft, old: Layer | None) -> None:
    _holder(layer).append(draft)
    if old is None:
        unread().remove(draft)
    else:
        _holder(old).clear()
        state.remove_layer(old.name)
    show(state.add_layer(layer).name)


def _holder(layer: Layer) -> list[Draft]:
    """Kept with the layer's data, so that a draft lasts as long as its layer, and survives an undone step."""
    return memo(layer.data, "draft", list)
