"""Small helpers for the sentences that explain regions."""

import math
from collections.abc import Sequence

from ...space.frame import Frame
from ..classes import Class

_COUNTS = {2: "both", 3: "all three", 4: "all four", 5: "all five"}


def joined(words: Sequence[str]) -> str:
    """
    >>> joined(["Sr", "La", "Th"])
    'Sr, La and Th'
    """
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def stacked(*lines: str) -> str:
    """Formulas in LaTeX, one under the other, so that they fit beside the sliders."""
    return r"\begin{gathered}" + r"\\ ".join(lines) + r"\end{gathered}"


def subject(classes: Sequence[Class]) -> str:
    """Classes at the start of a sentence. Column names keep their case: "pH" is not "PH"."""
    tests = {each.test for each in classes}
    if tests in ({"high"}, {"low"}):
        return f"{classes[0].test.capitalize()} {joined([each.words.split(' ', 1)[1] for each in classes])}"
    words = joined([each.words for each in classes])
    return words[0].upper() + words[1:] if classes[0].test in ("high", "low") else words


def frequency(cls: Class, common: bool) -> str:
    """The label of a region in which a class is common or rare: "often As > 50", "rarely As > 50"."""
    return f"{'often' if common else 'rarely'} {cls.name}"


def percent(share: float) -> str:
    """A share, with a decimal only where rounding would hide something.

    >>> percent(0.253), percent(0.004), percent(0)
    ('25%', '0.4%', '0%')
    """
    if 0 < share < 0.1:
        return f"{100 * share:.2g}%"
    return f"{share:.1%}" if 0.99 < share < 1 else f"{share:.0%}"


def times(multiplier: float) -> str:
    """A multiplier, with a second decimal only near 1."""
    return f"{multiplier:.2f}" if multiplier < 1.2 else f"{multiplier:.1f}"


def number(value: float, apart: float = 0) -> str:
    """A value to three digits, or to as many as tell it from one `apart` away.

    >>> number(8688.2), number(0.012345), number(10_000_000.52, apart=2)
    ('8,688', '0.0123', '10,000,000.5')
    """
    if not 1e-6 < abs(value) < 1e15:
        return f"{value:.3g}"
    decimals = 2 - math.floor(math.log10(abs(value)))
    if apart:
        decimals = max(decimals, 1 - math.floor(math.log10(abs(apart))))
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".") if decimals > 0 else f"{value:,.0f}"


def distance(length: float, frame: Frame) -> str:
    """A distance with its unit."""
    if not frame.on_ellipsoid:
        return f"{length:g} map units"
    return f"{length / 1000:,g} km" if length >= 1000 else f"{length:g} m"


def held_together(held: int, expected: float, size: int) -> str:
    """Whether classes that share an area also share its points."""
    everything = _COUNTS.get(size, f"all {size}")
    verb = "holds" if held == 1 else "hold"
    clause = f"{held:,} {verb} {everything} ({expected:,.1f} expected within the region)"
    if held < expected / 2 and expected >= 3:
        return f"only {clause}, so they share the area but seldom the same samples"
    return clause
