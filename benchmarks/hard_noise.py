"""Maps that fool a plain shuffle: smooth fields, laboratory batches, repeat visits and confounders.

Each kind comes with nothing to find, or with one planted disc.
"""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import geopandas as gpd
import numpy as np
from scipy.spatial import cKDTree
from scipy.special import expit

import regiondisc as rd

SIZE = 1500
SIDE = 100_000.0  # metres
ELEMENTS = [
    "As",
    "Ba",
    "Ca",
    "Ce",
    "Co",
    "Cr",
    "Cu",
    "Fe",
    "K",
    "La",
    "Li",
    "Mn",
    "Mo",
    "Ni",
    "Pb",
    "Sr",
    "Zn",
]


@dataclass
class Case:
    """Points, the arguments of `discover`, and the column whose p-value is judged."""

    points: gpd.GeoDataFrame
    measure: rd.Measure
    truth: np.ndarray
    options: dict[str, Any] = field(default_factory=dict)
    judged: str = "p_value"


class Map:
    """Random locations, evenly spread or denser towards one corner, and a disc if one is `planted`."""

    def __init__(self, seed: int, planted: bool, size: int = SIZE, radius: float = 0.15) -> None:
        self.rng, self.size = np.random.default_rng(seed), size
        self.xy = self.rng.random((size, 2)) ** (1 + seed % 2 / 2)
        self.centre = self.rng.uniform(0.2, 0.7, 2)
        self.truth = (np.hypot(*(self.xy - self.centre).T) < radius) & planted

    def white(self) -> np.ndarray:
        return self.rng.normal(size=self.size)

    def smooth(self, reach: float | None = None, nugget: float | None = None) -> np.ndarray:
        """A sum of 300 random waves, with a Gaussian or an exponential covariance, and perhaps a nugget."""
        reach = reach or self.rng.choice([0.05, 0.1, 0.2])
        nugget = self.rng.choice([0, 0.1, 0.3]) if nugget is None else nugget
        waves = self.rng.normal(size=(2, 300)) / reach
        if self.rng.random() < 0.5:
            waves /= np.abs(self.rng.normal(size=300))
        phases = self.rng.uniform(0, 2 * np.pi, 300)
        batches = np.array_split(self.xy, 1 + self.size // 10_000)
        values = np.hstack(
            [np.cos(xy @ waves + phases, dtype=np.float32).sum(axis=1) for xy in batches]
        ) / np.sqrt(150)
        return np.sqrt(1 - nugget) * values + np.sqrt(nugget) * self.white()

    def chance(self, share: Any) -> np.ndarray:
        return self.rng.random(self.size) < share

    def case(self, measure: rd.Measure, judged: str = "p_value", **columns: Any) -> Case:
        points = gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(*(SIDE * self.xy).T))
        return Case(points, measure, self.truth, {}, judged)


def correlation(seed: int, planted: bool) -> Case:
    m = Map(seed, planted, radius=0.25)
    x, y = (m.smooth(0.05, 0.3) if planted else m.smooth() for _ in "xy")
    return m.case(rd.Correlation("x", "y"), x=x, y=np.where(m.truth, 0.85 * x + 0.53 * y, y))


def variance(kind: Any, factor: float, seed: int, planted: bool) -> Case:
    m = Map(seed, planted)
    return m.case(kind("v"), v=m.smooth(nugget=0.3 if planted else None) * np.where(m.truth, factor, 1))


def colocation(seed: int, planted: bool) -> Case:
    m = Map(seed, planted)
    values = {name: (m.smooth(0.05, 0.3) if planted else m.smooth()) + 2.5 * m.truth for name in "abc"}
    return m.case(rd.Colocation([rd.high(name) for name in values]), "p_together", **values)


def clumped_layers(seed: int, planted: bool) -> Case:
    """Two layers of clumps. If `planted`, they are even, with b-points beside the a-points in the disc."""
    m = Map(seed, False)
    is_a = np.arange(m.size) < m.size // 2
    if planted:
        inside = np.flatnonzero(is_a & (np.hypot(*(m.xy - m.centre).T) < 0.15)).repeat(2)
        m.xy[-len(inside) :] = m.xy[inside] + m.rng.normal(0, 0.003, (len(inside), 2))
        m.truth = np.hypot(*(m.xy - m.centre).T) < 0.15
    else:
        parents = m.rng.random((60, 2))[m.rng.integers(30, size=m.size) + 30 * is_a]
        m.xy = parents + m.rng.normal(0, 0.04, (m.size, 2))
    return m.case(rd.CrossK("a", "b", SIDE * (0.01 if planted else 0.03)), "p_together", a=is_a, b=~is_a)


def laboratory(seed: int, planted: bool) -> Case:
    m = Map(seed, planted)
    true, limit = np.exp(1.6 + 1.2 * m.white() + 1.8 * m.truth), np.where(m.xy[:, 0] < 0.3, 20, 1)
    marks = np.where(true < limit, "<", "")
    return m.case(rd.Hotspot(rd.above("As", 10)), As=np.maximum(true, limit), As_qualifier=marks)


def revisits(error: float, seed: int, planted: bool) -> Case:
    """Each site is visited five times, with the same outcome and an `error` in its coordinates, in metres."""
    m = Map(seed, planted, size=600)
    outcome = m.chance(np.where(m.truth, 0.75, 0.2)).repeat(5)
    m.xy, m.truth = m.xy.repeat(5, axis=0) + m.rng.normal(0, error / SIDE, (3000, 2)), m.truth.repeat(5)
    return m.case(rd.Hotspot("a"), a=outcome)


def uneven_rates(variation: float, seed: int, planted: bool) -> Case:
    m = Map(seed, planted)
    people = np.ceil(m.rng.lognormal(7, 0.8, m.size))
    rates = (
        0.02 * (1 + 0.4 * m.truth) * (m.rng.gamma(variation**-2, variation**2, m.size) if variation else 1)
    )
    return m.case(rd.PoissonScan("sick", "people"), sick=m.rng.poisson(people * rates), people=people)


def confounded(measure: rd.Measure, seed: int, planted: bool) -> Case:
    """Depth and rock both have a geography, and act more strongly than the anomaly does."""
    m = Map(seed, planted, size=3000, radius=0.12)
    depth, rock = np.exp(m.smooth(0.1, 0.3)), np.digitize(m.smooth(0.1, 0.1), [-0.5, 0.5])
    effect = -1.2 * np.log(depth) + np.array([-1.5, 0, 1.5])[rock]
    columns = {
        "a": m.chance(expit(effect - 1.7 + 3 * m.truth)),
        "v": np.exp(effect + m.white() + 1.5 * m.truth),
    }
    case = m.case(measure, depth=depth, rock=np.array(list("xyz"))[rock], **columns)
    case.options["adjust_for"] = ["depth", "rock"]
    return case


def steep_trend(measure: rd.Measure, seed: int, planted: bool) -> Case:
    m = Map(seed, planted, size=3000, radius=0.09)
    trend = 8 * m.xy[:, 0] ** 2 + 2 * np.sin(3 * m.xy[:, 1])
    columns = {"a": m.chance(expit(trend / 2 - 3.5 + 3 * m.truth)), "v": trend + m.white() + 2 * m.truth}
    case = m.case(measure, **columns)
    case.options["background"] = 0.4 * SIDE
    return case


@functools.cache
def soils() -> gpd.GeoDataFrame:
    """The USGS soil survey of the United States, from the folder that REGIONDISC_REAL_DATA names."""
    return rd.read_points(Path(os.environ["REGIONDISC_REAL_DATA"], "usgs_ds801_Appendix_2a_Top5.xls"))


def mirrored(measure: rd.Measure, judged: str, seed: int, planted: bool) -> Case:
    """Two elements in a 20° window of that survey, the second taken from a mirror image of it."""
    rng, points = np.random.default_rng(seed), soils()
    west = rng.uniform(-117, -102)
    points = points.cx[west : west + 20, 33:48]  # type: ignore[misc]
    xy = points.get_coordinates().to_numpy()
    image = np.where([[1, 0], [0, 1], [1, 1]][seed % 3], xy.min(axis=0) + xy.max(axis=0) - xy, xy)
    x, y = (rd.numbers(points, f"Top5_{name}") for name in rng.choice(ELEMENTS, 2, replace=False))
    columns = {"x": x, "y": y[cKDTree(xy).query(image)[1]]}
    table = gpd.GeoDataFrame(columns, geometry=points.geometry.array)
    return Case(table, measure, np.zeros(len(table), bool), {}, judged)


Maker = Callable[[int, bool], Case]
_HIGH = rd.Hotspot(rd.high("v"))
SIMULATED: dict[str, Maker] = {
    "Correlation, two smooth fields": correlation,
    "LowVariance, a smooth field": functools.partial(variance, rd.LowVariance, 0.25),
    "HighVariance, a smooth field": functools.partial(variance, rd.HighVariance, 3),
    "p_together, three smooth fields": colocation,
    "p_together, two clumped layers": clumped_layers,
    "one laboratory's limit is 20": laboratory,
    "repeat visits 1 cm apart": functools.partial(revisits, 0.01),
    "repeat visits 3 m apart": functools.partial(revisits, 3),
    "PoissonScan, one rate": functools.partial(uneven_rates, 0),
    "PoissonScan, rates vary by 14%": functools.partial(uneven_rates, 0.14),
    "PoissonScan, rates vary by 22%": functools.partial(uneven_rates, 0.22),
    "adjust_for, a yes/no class": functools.partial(confounded, rd.Hotspot("a")),
    "adjust_for, a high quarter": functools.partial(confounded, _HIGH),
    "background, a yes/no class": functools.partial(steep_trend, rd.Hotspot("a")),
    "background, a high quarter": functools.partial(steep_trend, _HIGH),
}
REAL: dict[str, Maker] = {
    "Correlation, mirrored soils": functools.partial(
        mirrored, rd.Correlation("x", "y", transform="normal_scores"), "p_value"
    ),
    "p_together, mirrored soils": functools.partial(
        mirrored, rd.Colocation([rd.high("x"), rd.high("y")]), "p_together"
    ),
}
