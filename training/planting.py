"""Random truths, and the columns through which a survey would see them."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.special import expit, logit

import regiondisc as rd

from . import shapes
from .shapes import Field, log_uniform

KINDS = {"few": 0.52, "crowd": 0.24, "rolling": 0.19, "fading": 0.05}


class Planted(NamedTuple):
    """Either `outlines` with sharp edges, or a smooth `field` whose edges the measure's settings choose."""

    outlines: np.ndarray | None
    field: Field | None
    columns: dict[str, np.ndarray]
    measure: rd.Measure


def plant(rng: np.random.Generator, xy: np.ndarray, name: str) -> Planted:
    """A few regions, a crowd, fading ones or a rolling field, seen through one of several measures."""
    kind = rng.choice(list(KINDS), p=list(KINDS.values()))
    if kind == "rolling":
        reach, rough = log_uniform(rng, max(0.03, 3 / len(xy) ** 0.5), 0.3), rng.uniform(0.2, 0.9)
        broad, fine = shapes.waves(rng, reach), shapes.waves(rng, max(reach / 3, 2 / len(xy) ** 0.5))

        def field(places: np.ndarray) -> np.ndarray:
            return (broad(places) + rough * fine(places)) / np.hypot(1, rough)

        # Patches of a few samples are no places: they are left out of the truth.
        specks = rng.uniform(0, 0.6) * shapes.waves(rng, 0.9 / len(xy) ** 0.5)(xy)
        return Planted(
            None, field, *observed(rng, log_uniform(rng, 0.3, 1.6) * (field(xy) + specks), name, True)
        )
    outlines = shapes.crowd(rng) if kind == "crowd" else shapes.outlines(rng)
    if kind == "fading":
        faded = shapes.faded(outlines, log_uniform(rng, 0.02, 0.12))
        shift = _shift(faded(xy), log_uniform(rng, 80, 4000))
        return Planted(None, faded, *observed(rng, shift * faded(xy), name, False))
    parts, strength = shapely.get_parts(shapely.union_all(outlines)), np.zeros(len(xy))
    uneven = rng.choice([0, 0.25], p=[0.2, 0.8] if kind == "crowd" else [0.7, 0.3])
    shapely.prepare(parts)
    for part in parts:
        strength[shapely.contains_xy(part, *xy.T)] = rng.lognormal(0, uneven)
    if kind == "crowd":
        shift, drift = log_uniform(rng, 0.6, 2), rng.choice([0, rng.uniform(0.1, 0.35)])
    else:
        nats = log_uniform(rng, 250, 8000) if rng.random() < 0.25 else log_uniform(rng, 12, 250)
        shift, drift = _shift(strength, nats), rng.choice([0, 0.15], p=[0.8, 0.2])
    strength += drift * shapes.waves(rng, log_uniform(rng, 0.05, 0.4))(xy)
    return Planted(parts, None, *observed(rng, shift * strength, name, False))


def _shift(strength: np.ndarray, nats: float) -> float:
    """The shift, in standard deviations, that gives about so much evidence."""
    return np.clip((2 * nats / max(1, np.sum(strength**2))) ** 0.5, 0.25, 6)


def observed(
    rng: np.random.Generator, shift: np.ndarray, name: str, both: bool
) -> tuple[dict[str, np.ndarray], rd.Measure]:
    """Columns that follow the `shift`, and a measure for them, which may look for `both` highs and lows."""
    kind, noise, share = (
        rng.random(),
        rng.normal(size=len(shift)),
        rng.choice([log_uniform(rng, 0.01, 0.5), rng.uniform(0.08, 0.3)]),
    )

    def raised(by: np.ndarray) -> np.ndarray:
        return rng.random(len(by)) < expit(logit(share) + by * (0.55 / share**0.5 + 0.8))

    if kind < 0.5:
        return {name: raised(shift)}, rd.Hotspot(
            name, gamma2=rng.choice([1.5, rng.uniform(1.1, 2.2)]), r_cold=float(both)
        )
    if kind < 0.57:
        return {name: rng.random(len(shift)) < expit(rng.uniform(-2, 0.5) - 3 * shift)}, rd.Hotspot(
            name, r_hot=0
        )
    if kind < 0.6:
        return {name: raised(shift)}, rd.BernoulliScan(name, direction="high")
    if kind < 0.65:
        people = rng.lognormal(0, rng.uniform(0.3, 1.5), len(shift))
        cases = rng.poisson(share * people / people.mean() * (1 + np.maximum(shift / share**0.5, -0.9)))
        return {name: cases, name + "b": people}, rd.PoissonScan(name, name + "b", direction="high")
    if kind < 0.78:
        columns = {
            name + "a": raised(0.75 * shift),
            name + "b": raised(0.75 * shift),
            name: raised(0 * shift),
        }
        return columns, rd.Colocation(list(columns))
    if kind < 0.9:
        return {name: noise + shift}, rd.NormalScan(name, direction="high")
    if kind < 0.94:
        return {name: noise * (1 + 0.9 * np.maximum(shift, 0))}, rd.HighVariance(name)
    follower = (shift * noise + rng.normal(size=len(shift))) / np.hypot(1, shift)
    return {name: noise, name + "b": follower}, rd.Correlation(name, name + "b", sign="positive")
