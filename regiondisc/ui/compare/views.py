"""The Compare page's parts: running the searches, their maps, their figures and their agreement."""

import functools
import itertools
from typing import Any

import pandas as pd
import streamlit as st

from ...core.memo import memo
from ...display.colours import CATEGORIES, doubtful
from ...export.about import parameters
from ...measures.shared.wording import percent
from ...result import Result
from ...settings import Settings
from ...space.frame import Frame
from ...tuning.compare import Comparison, Entry, compare
from .. import jobs, search, state
from ..widgets import maps
from ..widgets.charts import show_heat_map
from ..widgets.tables import show_table
from ..widgets.text import counted, plain, show_notices

_JOB = "compare"
_COLUMNS = {
    "fitness": ("q", "The sum of the regions' rewards.", "%,.1f"),
    "regions": ("Regions", None, "%,d"),
    "coverage": ("Coverage", "The share of the points that lie in a region.", "%.1f%%"),
    "significant": ("Pass the test", "How many regions beat chance.", "%,d"),
    "significant_coverage": ("Their coverage", "The share of the points that lie in those.", "%.1f%%"),
    "seconds": ("Search, s", "Seconds until the regions. Multiscale's include its shuffles.", "%.2f"),
    "test_seconds": ("Test, s", "Further seconds for the p-values.", "%.1f"),
}
_SAME_REWARD = (
    "**q** adds up the regions' rewards. It compares here because all searches share one measure and β. "
    "A higher q is not a truer map: noise earns rewards too, so look at the regions that pass the test."
)
_OTHER_REWARDS = (
    "**q does not compare between these searches**: it does so only under one measure, with the same "
    "sliders and β. Go by the maps, the coverage and the agreement."
)
_LIKENESS = {
    "Same ground": (
        Comparison.overlap,
        "Of the points that either puts in a region, the share that both do.",
    ),
    "Same regions": (Comparison.agreement, "How well each region matches one region of the other search."),
}


def follow(settings: dict[str, Settings]) -> Comparison | None:
    """Run the searches, at once if that is light work. Draws the progress, and returns what there is."""
    settings = {name: each.replace(test_together=False) for name, each in settings.items()}  # it is not shown
    points, about = state.active_layer().data, (state.identity()[0], tuple(settings.items()))

    def start() -> None:
        earlier = getattr(jobs.find(_JOB), "value", None)
        jobs.start(
            _JOB,
            lambda job: compare(
                points, settings, progress=job.progress, on_update=job.publish, earlier=earlier
            ),
            about,
        )

    if jobs.find(_JOB, about) is None and len(points) <= search.LIGHT_POINTS_SLOW_SHUFFLES:
        start()
    if job := jobs.find(_JOB, about):
        job.wait(search.PATIENCE - job.age)
    elif stale := jobs.find(_JOB):
        stale.cancel()
    if job is None or job.cancelled:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button("Run", key="run-compare", type="primary", icon=":material/play_arrow:", on_click=start)
            st.caption(
                "Cancelled. Run goes on from here." if job else "This layer is large: it takes a while."
            )
    else:
        jobs.watch(job, "Comparing")
    return job.value if job else None


def show_maps(comparison: Comparison, footprints: bool, cells: bool) -> None:
    """A map for each search, two or three abreast."""
    names = list(comparison.settings)
    abreast, patterns = 2 if len(names) in (1, 2, 4) else 3, _patterns(comparison)
    for row in range(0, len(names), abreast):
        for name, place in zip(names[row:], st.columns(abreast), strict=False):
            with place, st.container(gap="xsmall", key=f"compared-{names.index(name)}"):
                entry, about = comparison.entries.get(name), comparison.settings[name].algorithm.about
                st.markdown(f"**{plain(name)}**  \n:small[{_summary(entry)}]", help=plain(about))
                if entry is not None:
                    maps.show_map(
                        entry.result.points,
                        key=f"compare-map-{name}-{abreast}",
                        result=entry.result,
                        footprints=footprints,
                        patterns=patterns,
                        outlines=_kept_cells(entry.result) if cells else (),
                        height=400 if abreast == 2 else 280,
                        width=1020 // abreast,
                    )


def show_figures(comparison: Comparison) -> None:
    """The table of searches, and what its q is good for."""
    table = comparison.table()
    table[["coverage", "significant_coverage"]] *= 100
    config = {
        name: st.column_config.NumberColumn(heading, help=about, format=digits)
        for name, (heading, about, digits) in _COLUMNS.items()
    }
    with st.container(key="compare-figures"):
        show_table(table.reset_index(names="search"), column_config=config)
    st.caption(_SAME_REWARD if comparison.same_reward else _OTHER_REWARDS)
    show_notices(notice for entry in comparison.entries.values() for notice in entry.result.notices)


def show_agreement(comparison: Comparison) -> None:
    """How alike each two searches are, in two senses."""
    if len(comparison.entries) < 2:
        return
    st.subheader("Agreement", anchor=False)
    st.caption(f"From 0 (nothing in common) to 1 (the same). {_what_counts(comparison)}")
    for (title, (alike, meaning)), place in zip(_LIKENESS.items(), st.columns(2), strict=True):
        table = memo(comparison, title, functools.partial(alike, comparison))
        with place, st.container(gap="xsmall", key=title.replace(" ", "-").lower()):
            if len(table) == 2:
                st.metric(title, f"{table.iloc[0, 1]:.2f}")
                st.caption(meaning)
            else:
                st.markdown(f"**{title}**  \n:small[{meaning}]")
                show_heat_map(table.round(2), "", "Agreement")


def _what_counts(comparison: Comparison) -> str:
    untested = comparison.untested
    if not untested:
        return "Regions that could be chance are left out."
    others = " The others count only with those that pass." if len(untested) < len(comparison.entries) else ""
    return (
        f"**Not tested against chance: {plain(', '.join(untested))}.** All those regions count, though some "
        f"may be chance.{others}"
    )


def show_differences(comparison: Comparison) -> None:
    """The settings in which the searches differ, with the values that were drawn from the data."""
    described = {name: dict(parameters(entry.result)) for name, entry in comparison.entries.items()}
    table = pd.DataFrame(described)
    table = table[table.nunique(axis=1, dropna=False) > 1]
    if len(table):
        st.subheader("Settings that differ", anchor=False)
        table.insert(0, " ", table.index)
        with st.container(key="compare-differences"):
            show_table(table, rows=20)


def has_cells(settings: dict[str, Settings]) -> bool:
    """Whether any search keeps cells of several sizes."""
    return any(each.algorithm.key == "scmrg" for each in settings.values())


def _patterns(comparison: Comparison) -> tuple[str, ...]:
    """All patterns, those of the best regions first, so that each has one colour on every map."""
    ranked = pd.concat([entry.result.regions["pattern"] for entry in comparison.entries.values()])
    return tuple(ranked.sort_index(kind="stable").unique())


def _summary(entry: Entry | None) -> str:
    if entry is None:
        return "Not searched yet"
    result, failed = entry.result, int(doubtful(entry.result).sum())
    if result.regions.empty:
        return "No regions"
    found = f"{counted(len(result.regions), 'region')}, {percent(result.coverage)} of the points"
    if entry.test_seconds is None:
        return f"{found} :orange-badge[not tested yet]"
    return f"{found}; {failed:,} could be chance" if failed else found


def _kept_cells(result: Result) -> list[maps.Outlines]:
    cells: Any = result.details.get("cells")

    def by_level() -> list[maps.Outlines]:
        outlines, levels = [], cells.outlines().groupby(["level", "cell_size"])
        for colour, ((level, size), some) in zip(itertools.cycle(CATEGORIES[::-1]), levels):
            width = f"{size / 1000:,.4g} km" if Frame(some.crs).on_ellipsoid else f"{size:,.4g}"
            label = f"Level {level}: {counted(len(some), 'cell')} of {width}"
            outlines.append(maps.Outlines(some.geometry, label, colour))
        return outlines

    return [] if cells is None else memo(cells, "by level", by_level)
