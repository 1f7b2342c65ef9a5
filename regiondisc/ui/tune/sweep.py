"""The Sweep tab: heat maps over two sliders, in which a click sets them."""

import functools
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from ...measures.shared.wording import percent
from ...settings import Settings
from ...tuning.numeric_parameters import declaration_of, numeric_parameters, slider_values, value_of
from ...tuning.sweep import Sweep, default_parameters, default_values, sweep
from .. import search, state
from ..widgets import maps
from ..widgets.text import counted, plain, show_notices
from . import shared

JOB = "sweep"

_INTRODUCTION = (
    "Try many positions of two sliders at once. Regions that stay the same over a wide **plateau** of "
    "settings are a property of your data, not of your choice of sliders."
)
_FIGURES = {
    "n_regions": ("Number of regions", "d", "purples"),
    "coverage": ("Share of the points in a region", ".0%", "greens"),
    "agreement": ("Agreement with neighbouring settings", ".0%", "blues"),
}
_OUTLINE = "#1f2a33"


def show_sweep() -> None:
    """The controls, and the last sweep if it still fits the settings."""
    st.markdown(_INTRODUCTION)
    _controls(state.current_settings())
    job = shared.find(JOB)
    swept = shared.finished(job, "Sweeping")
    if job is None or swept is None:
        return
    for column, figure in zip(st.columns(3), _FIGURES, strict=True):
        with column:
            _heat_map(swept, figure)
    st.caption(
        "Click a cell to set the sliders. A dark outline marks a plateau, with its letter in the most "
        "typical cell; the orange frame is where the sliders stand. Trying many settings flatters p-values."
    )
    advice, on_map = st.columns(2, gap="medium")
    with advice:
        _plateaus(swept)
        show_notices(job.notices)
    with on_map:
        st.markdown("**The regions under the present sliders**")
        result = search.require_result()
        maps.show_map(state.active_layer().data, key="sweep-map", result=result, height=330)


def _controls(settings: Settings) -> None:
    names = [name for name, each in numeric_parameters(settings).items() if len(slider_values(each)) > 1]
    kind, over = f"{type(settings.measure).__name__}-{settings.algorithm.key}", {}
    *sides, last = st.columns([3, 4, 3, 4, 2], vertical_alignment="bottom")
    for place, (label, usual) in enumerate(
        zip(("Across", "Upward"), default_parameters(settings), strict=True)
    ):
        free = [name for name in names if name not in over]
        name = sides[2 * place].selectbox(
            label,
            free,
            free.index(usual) if usual in free else 0,
            functools.partial(shared.name_of, settings),
            f"sweep-{label}-{kind}",
            persist_state="session",
        )
        every = slider_values(declaration_of(settings, name)).tolist()
        within = sides[2 * place + 1].select_slider(
            f"Range {label.lower()}",
            every,
            (every[0], every[-1]),
            "{:g}".format,
            f"sweep-{name}-{kind}",
            persist_state="session",
        )
        over[name] = default_values(settings, name, within=within)
    if last.button("Run the sweep", type="primary", width="stretch"):
        points = state.active_layer().data
        shared.start(JOB, lambda job: sweep(points, settings, over, progress=job.progress), over)


def _plateaus(swept: Sweep) -> None:
    st.markdown("**Plateaus**")
    if not swept.cells["n_regions"].any():
        st.info("None of these settings finds a region. Try milder thresholds, or other columns in Discover.")
    elif swept.plateaus.empty:
        st.info("No plateau: the regions change from each setting to the next. Try narrower ranges.")
    for cell, plateau in swept.plateaus.to_dict("index").items():
        settings = swept.settings[cell]
        regions, share = counted(plateau["n_regions"], "region"), percent(plateau["coverage"])
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(f"Use plateau {_letter(plateau['plateau'])}", on_click=state.adopt, args=(settings,))
            st.markdown(
                f"**{plateau['n_cells']} settings** give much the same {regions}, holding {share} of the "
                f"points. Typical: {plain(shared.sliders_in_words(settings))}"
            )


def _letter(plateau: int) -> str:
    return chr(ord("A") + plateau)


def _heat_map(swept: Sweep, figure: str) -> None:
    title, digits, scheme = _FIGURES[figure]
    cells, key = _cells(swept, figure), f"sweep-{figure}-{state.controls_key()}"
    x, y = (_axis(swept, side) for side in range(2))
    box = {
        "x": x | {"field": "left"},
        "x2": {"field": "right"},
        "y": y | {"field": "low"},
        "y2": {"field": "high"},
    }
    middle = {"x": x | {"field": "x"}, "y": y | {"field": "y"}}
    scale = {"scheme": {"name": scheme, "extent": [-0.1, 0.55]}, "domainMin": 0}
    value = {"field": "value", "type": "quantitative"}
    layers = [
        {
            "params": [{"name": "clicked", "select": {"type": "point", "fields": ["cell"]}}],
            "mark": {"type": "rect", "stroke": "white", "cursor": "pointer", "invalid": None},
            "encoding": box | {"color": value | {"field": "shade", "scale": scale, "legend": None}},
        },
        {"mark": {"type": "text"}, "encoding": middle | {"text": value | {"format": digits}}},
        {
            "mark": {
                "type": "text",
                "align": "left",
                "baseline": "top",
                "dx": 3,
                "dy": 3,
                "fontWeight": "bold",
            },
            "encoding": {"x": box["x"], "y": y | {"field": "high"}, "text": {"field": "letter"}},
        },
        *(
            {
                "data": {"values": edges},
                "mark": {"type": "rule", "color": colour, "strokeWidth": 2},
                "encoding": box,
            }
            for edges, colour in (
                (_edges(swept.grid("plateau").to_numpy()), _OUTLINE),
                (_edges(_present(swept), inset=0.07), "#e67e00"),
            )
            if edges
        ),
    ]
    st.markdown(f"**{title}**")
    st.vega_lite_chart(
        cells,
        {"layer": layers},
        height=270,
        width="stretch",
        key=key,
        on_select=functools.partial(_adopt, swept, key),
        alt=title,
    )


def _cells(swept: Sweep, figure: str) -> pd.DataFrame:
    cells = swept.cells
    y, x = np.divmod(cells.index, swept.grid(figure).shape[1])
    return pd.DataFrame(
        {
            "cell": cells.index,
            "x": x,
            "y": y,
            "left": x - 0.5,
            "right": x + 0.5,
            "low": y - 0.5,
            "high": y + 0.5,
        }
    ).assign(
        value=cells[figure],
        shade=cells[figure].fillna(0),
        letter=np.where(cells["centre"], cells["plateau"].map(_letter), ""),
    )


def _axis(swept: Sweep, side: int) -> dict[str, Any]:
    """Cells stand at whole numbers, so that outlines can run between them. Labels give their values."""
    name = swept.parameters[side]
    labels = [f"{value:g}" for value in swept.cells[name].unique()]
    axis = {"values": list(range(len(labels))), "labelExpr": f"{labels}[datum.value]", "grid": False}
    return {
        "type": "quantitative",
        "scale": {"domain": [-0.5, len(labels) - 0.5], "nice": False, "zero": False},
        "axis": axis | {"title": shared.name_of(swept.settings[0], name)},
    }


def _present(swept: Sweep) -> np.ndarray:
    now = [value_of(state.current_settings(), name) for name in swept.parameters]
    here = (swept.cells[list(swept.parameters)] == now).all(axis=1).to_numpy()
    return np.where(here, 0, -1).reshape(swept.grid("plateau").shape)


def _edges(groups: np.ndarray, inset: float = 0) -> list[dict[str, float]]:
    """The sides of cells that bound a group."""
    padded, half, edges = np.pad(groups, 1, constant_values=-1), 0.5 - inset, []
    for y, x in np.argwhere(groups >= 0).tolist():
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            if padded[y + 1 + dy, x + 1 + dx] != groups[y, x]:
                across = {"left": x + half * (dx or -1), "right": x + half * (dx or 1)}
                edges.append(across | {"low": y + half * (dy or -1), "high": y + half * (dy or 1)})
    return edges


def _adopt(swept: Sweep, key: str) -> None:
    for clicked in st.session_state[key]["selection"]["clicked"]:
        if "cell" in clicked:
            state.adopt(swept.settings[int(clicked["cell"])])
