"""The worked example's steps as tables and sums, for the Learn page."""

from typing import Any

import geopandas as gpd
import pandas as pd
import streamlit as st

from ...discovery import evaluate
from ...errors import collect_notices
from ...measures import Colocation, Measure
from ...measures.classes import high, low
from ...result import Result
from ...samples import sample
from ...settings import Settings


@st.cache_resource(show_spinner=False)
def points() -> gpd.GeoDataFrame:
    """The 15 points."""
    return sample("worked_example")


def first_settings(low_too: bool) -> Settings:
    """The example's classes, with th, η and β all 1."""
    tests = (high, low) if low_too else (high,)
    return Settings(Colocation([test(name) for test in tests for name in "ABC"]), beta=1)


def scored(table: gpd.GeoDataFrame, measure: Measure, beta: float) -> Result:
    """The three given regions under these settings."""
    with collect_notices():
        return evaluate(table, measure, "region", beta)


def by_class(result: Result, figure: str) -> pd.DataFrame:
    """One column of the regions' tables, with a row a region and a column a class."""
    rows = {str(r): result.table(r).set_index("class")[figure] for r in sorted(result.regions.index)}
    return pd.DataFrame(rows).T[_classes(result)].reset_index(names="region")


def counts(result: Result) -> pd.DataFrame:
    """The true values in each region, and in all."""
    table = by_class(result, "count")
    table.loc[len(table)] = ["all 15", *table[_classes(result)].sum()]
    return table


def rewards(result: Result) -> pd.DataFrame:
    """Each region's pattern, strength and reward."""
    table = pd.DataFrame(result.regions[["pattern", "interestingness", "n_points", "reward"]]).sort_index()
    return table.reset_index()


def exact(result: Result) -> dict[str, Any]:
    """Column formats with enough digits to check by hand."""
    headings = {name: name for name in _classes(result)} | {"interestingness": "Strength", "reward": "Reward"}
    return {name: st.column_config.NumberColumn(heading, format="%.6g") for name, heading in headings.items()}


def lambda_sum(result: Result) -> str:
    """How λ of A↑ in the first region comes about."""
    row, total = _first(result), len(result.points)
    shares = f"({row['count']}/{row['known']}) ÷ ({row['prior'] * total:.0f}/{total})"
    return f"For A↑ in region 1: {shares} = **{row['lambda']:.6g}**."


def z_sum(result: Result) -> str:
    """How its z comes about."""
    row, sliders = _first(result), result.measure.to_dict()
    if row["z"] == 0:
        return f"For A↑ in region 1, {row['lambda']:.6g} is not over {sliders['th']:g}, so z is **0**."
    power = f"({row['lambda']:.6g} − {sliders['th']:g}) to the power {sliders['eta']:g}"
    return f"For A↑ in region 1: {power} = **{row['z']:.6g}**."


def _first(result: Result) -> pd.Series:
    return result.table(1).set_index("class").loc["A↑"]


def _classes(result: Result) -> list[str]:
    return list(result.comparison().columns)
