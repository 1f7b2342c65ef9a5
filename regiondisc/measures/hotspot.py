"""Hot and cold spots: where one class is much more, or much less, common than overall."""

from typing import Any, Self

import numpy as np
import pandas as pd

from .. import columns
from ..core.charts import Chart
from ..core.parameters import parameter
from ..errors import InputError, notify
from .base import FRAMEWORK, Measure, Region, Tally
from .shared import charts, wording
from .shared.arithmetic import ROUNDING, power
from .shared.class_counts import ClassCounts, own_params, suggested_classes
from .shared.common_parameters import strength_weight


def _weight(side: str) -> Any:
    help = f"How much {side} spots are worth. 0 leaves them out."
    symbol = "R+" if side == "hot" else "R−"
    return parameter(
        "number",
        f"Reward for {side} spots",
        help,
        default=1.0,
        symbol=symbol,
        low=0,
        high=1,
        slider=(0, 1, 0.05),
        role="side weight",
    )


class Hotspot(Measure):
    """Rewards a share p of the class above gamma2 times its prior π, or below gamma1 times it.

    i = r_hot * ((p - gamma2 π) / (1 - gamma2 π)) ** eta in a hot spot,
    and r_cold * ((gamma1 π - p) / (gamma1 π)) ** eta in a cold one.
    """

    key = "hotspot"
    question = "Where is something unusually common, or unusually rare?"
    formula = (
        r"i(r)=\begin{cases}R^{+}\Bigl(\frac{p-\gamma_2\pi}{1-\gamma_2\pi}\Bigr)^{\eta}&p>\gamma_2\pi\\"
        r"R^{-}\Bigl(\frac{\gamma_1\pi-p}{\gamma_1\pi}\Bigr)^{\eta}&p<\gamma_1\pi\end{cases}"
    )
    source = f"{FRAMEWORK} The cold branch and the place of η are our reading of it."

    cls: Any = parameter("class", "Class", "The thing whose hot and cold spots you want.")
    gamma1: float = parameter(
        "number",
        "Cold threshold",
        "A cold spot has less than this multiple of the overall share. Lower it for purer cold spots.",
        default=0.5,
        symbol="γ1",
        low=0,
        high=1,
        slider=(0, 1, 0.05),
    )
    gamma2: float = parameter(
        "number",
        "Hot threshold",
        "A hot spot has more than this multiple of the overall share. Raise it for smaller, hotter regions.",
        default=1.5,
        symbol="γ2",
        low=1,
        slider=(1, 4, 0.05),
        role="threshold",
    )
    r_hot: float = _weight("hot")
    r_cold: float = _weight("cold")
    eta: float = strength_weight()

    @classmethod
    def suggest(cls, points: pd.DataFrame) -> Self:
        return cls(suggested_classes(points, at_least=1)[0])

    def tally(self, points: pd.DataFrame) -> Tally:
        counts = ClassCounts.of(points, [self.cls], needed=[self.cls])
        if self.r_hot == self.r_cold == 0:
            raise InputError("The rewards for hot and for cold spots are both 0. Raise one of them.")
        prior = counts.priors[0]
        can_be_hot = self.gamma2 * prior < 1
        if self.r_hot and not can_be_hot:
            notify(
                f"No hot spot can exist: {self.cls.name!r} holds for {wording.percent(prior)} of the points, "
                f"and no area can have over {self.gamma2:g} times that. "
                f"Lower the hot threshold γ2 (gamma2) to under {1 / prior:.3g}."
            )
        shared = [self.gamma1 * prior, self.gamma2 * prior, self.eta]
        hot, cold = [*shared, self.r_hot, 0], [*shared, 0, self.r_cold]
        sides = [hot, cold] if self.r_hot and can_be_hot and self.r_cold and self.gamma1 else []
        return counts.tally(*shared, self.r_hot, self.r_cold, sides=sides)

    @staticmethod
    def score(sums: np.ndarray, params: np.ndarray) -> float:
        own = own_params(params)
        share, cold, hot = max(0.0, min(sums[1] / sums[0], 1.0)), params[own], params[own + 1]
        if share > hot + ROUNDING:
            return params[own + 3] * power((share - hot) / (1 - hot), params[own + 2])
        if share < cold - ROUNDING:
            return params[own + 4] * power((cold - share) / cold, params[own + 2])
        return 0.0

    def curve(self, points: pd.DataFrame) -> Chart:
        prior, shares = self.cls.apply(points).prior, np.linspace(0, 1, 201)
        params = [0, 0, self.gamma1 * prior, self.gamma2 * prior, self.eta, self.r_hot, self.r_cold]
        scores = charts.scores(self, params, 1, shares)
        return charts.line(shares, scores, "p, the class's share in a region", ("overall", prior))

    def _kind(self, region: Region) -> str:
        share, prior = region.sums[1] / region.sums[0], region.tally.context.priors[0]
        if share > self.gamma2 * prior + ROUNDING:
            return "hot"
        return "cold" if share < self.gamma1 * prior - ROUNDING else "neither"

    def pattern(self, region: Region) -> str:
        return wording.frequency(self.cls, self._kind(region) == "hot") if region.interestingness else ""

    def summary(self, region: Region) -> dict[str, Any]:
        return {
            "kind": self._kind(region),
            "n_class": round(region.sums[1]),
            "share": region.sums[1] / region.sums[0],
        }

    def sentence(self, region: Region) -> str:
        count, size, prior = round(region.sums[1]), len(region.rows), region.tally.context.priors[0]
        opening = {"hot": "A hot spot", "cold": "A cold spot", "neither": "Neither hot nor cold"}[
            self._kind(region)
        ]
        sentence = (
            f"{opening}: {self.cls.words} holds in {count:,} of these {size:,} samples "
            f"({wording.percent(count / size)}), against {wording.percent(prior)} overall."
        )
        return f"{sentence} {self._exceptions(region, count)}" if self._kind(region) == "cold" else sentence

    def _exceptions(self, region: Region, count: int) -> str:
        if count == 0:
            return "There are no exceptions."
        exceptions = (
            "That sample is an exception" if count == 1 else f"Those {count:,} samples are exceptions"
        )
        name = self.cls.column
        if self.cls.test in ("true", "equals") or columns.kind(region.points[name]) != "number":
            return f"{exceptions}."
        rows = region.rows[region.tally.columns[0][region.rows] == 1]
        values = columns.numbers(region.points, name)[rows]
        end, value = ("up", values.max()) if self.cls.test in ("above", "high") else ("down", values.min())
        extreme = f"{value:,.6g} {columns.unit(region.points, name)}".strip()
        return f"{exceptions}, with {name} {end} to {extreme}."

    def table(self, region: Region) -> pd.DataFrame:
        return region.tally.context.table(region, kind=self._kind(region))

    def chart(self, region: Region) -> Chart:
        prior = 100 * region.tally.context.priors[0]
        shares = {charts.INSIDE: 100 * region.sums[1] / region.sums[0], "overall": prior}
        side, gamma = ("cold", self.gamma1) if self._kind(region) == "cold" else ("hot", self.gamma2)
        return charts.bars(shares, f"% with {self.cls.words}", (f"{side} threshold", gamma * prior))

    def profile(self, region: Region) -> pd.Series:
        return region.tally.context.profile(region)
