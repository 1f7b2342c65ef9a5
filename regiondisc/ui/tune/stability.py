"""The Stability tab: which points and regions survive other samples, or other settings."""

import numpy as np
import pandas as pd
import streamlit as st

from ...core.memo import memo
from ...display.numbering import region_number
from ...result import Result
from ...tuning.stability import Stability, stability
from .. import jobs, search, state
from ..widgets import maps
from ..widgets.tables import show_table
from . import shared, sweep

JOB = "stability"

_INTRODUCTION = "Would you have found the same regions with other samples, or with other settings?"
_SUBSAMPLES, _SWEEP = "With a fifth of the sites left out", "Across the sweep"
_VERDICTS = {0.75: "stable", 0.5: "its edge moves", 0.0: "fragile"}
_SCORE = (
    "Stability is a region's average overlap with its closest match in each run: 100% if it always comes "
    "back unchanged, under 50% if it mostly dissolves or merges."
)


def show_stability() -> None:
    """The choice of test, and its map and scores for the present result."""
    st.markdown(_INTRODUCTION)
    across = st.radio(
        "Repeat the search",
        [_SUBSAMPLES, _SWEEP],
        key="stability-across",
        horizontal=True,
        persist_state="session",
    )
    if (result := search.require_result()) is None:
        return
    if result.regions.empty:
        st.info("The present settings find no regions to test. A sweep shows which settings do.")
    elif found := (_across_sweep if across == _SWEEP else _across_subsamples)(result):
        _show(result, found)


def _across_subsamples(result: Result) -> Stability | None:
    if st.button("Test stability", type="primary"):
        shared.start(JOB, lambda job: stability(result, progress=job.progress), ())
    return shared.finished(shared.find(JOB), "Repeating the search")


def _across_sweep(result: Result) -> Stability | None:
    job: jobs.Job | None = shared.find(sweep.JOB)
    if job is None or job.cancelled:
        st.info("Run a sweep on the Sweep tab first.")
    swept = shared.finished(job, "Sweeping")
    return swept and memo(swept, "stability", lambda: stability(result, swept), result.settings)


def _show(result: Result, found: Stability) -> None:
    on_map, scores = st.columns(2, gap="medium")
    with on_map:
        title = f"In a region, % of {found.runs} runs"
        points = state.active_layer().data
        maps.show_map(
            points,
            key="stable",
            colour=100 * found.points,
            title=title,
            limits=(0, 100),
            result=result,
            footprints=True,
        )
    verdicts = np.select([found.regions >= least for least in _VERDICTS], list(_VERDICTS.values()), "")
    table = pd.DataFrame(result.regions[["pattern", "n_points"]]).assign(
        stability=100 * found.regions, verdict=verdicts
    )
    table.insert(0, "#", region_number(table.index))
    bar = st.column_config.ProgressColumn("Stability", format="%.0f%%", min_value=0, max_value=100)
    with scores:
        show_table(table, rows=13, column_config={"stability": bar}, alt="The stability of each region")
        st.caption(_SCORE)
