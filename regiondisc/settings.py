"""Everything that decides a result, apart from the data."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

from .algorithms import ALGORITHMS, Algorithm, Multiscale
from .core.parameters import Configurable, parameter
from .core.periods import TIME_STEPS
from .errors import InputError, listing
from .inference.nulls import NULL_MODELS, NullModel, suited_models
from .measures import MEASURES, Measure
from .space.choice import Layout, refuse_unsuited

_OF_AXIS = {"time": ("time_step", "time_scale"), "depth": ("vertical_scale", "depth_direction")}


class Settings(Configurable):
    """All that decides a result, apart from the data. It is immutable: `replace` gives a changed copy.

    Parameters
    ----------
    measure
        What is interesting: a `Measure`, or what its `to_dict` gives, with its key as ``name``.
    algorithm
        How to search: an `Algorithm`, or its key.
    beta, alpha, seed, permutations, min_points, max_points, max_gap
        As in `discover`.
    null, adjust_for, background, test_together
        As in `discover`.
    time, time_step, time_scale, depth, vertical_scale, depth_direction
        As in `discover`.
    """

    measure: Measure
    algorithm: Algorithm = Multiscale()
    beta: float = parameter(
        "number",
        "Weight of size",
        "How much a region's size counts. Raise it for fewer, larger regions.",
        default=1.01,
        symbol="β",
        low=1,
        high=10,
        slider=(1, 2, 0.01),
    )
    alpha: float = parameter(
        "number",
        "Significance level",
        "How often pure noise may give a region. 0.05 is one data set in twenty.",
        default=0.05,
        symbol="α",
        low=0.0001,
        high=1,
        slider=(0.01, 0.5, 0.01),
        advanced=True,
    )
    seed: int = parameter(
        "integer", "Random seed", "The same seed gives the same result.", default=0, low=0, advanced=True
    )
    permutations: int | None = parameter(
        "integer",
        "Shuffles",
        "How many shuffles the p-values rest on. Unless set, from 999 on small data to 99 on large. "
        "0 gives no p-values.",
        default=None,
        automatic=True,
        low=0,
        high=99_999,
        advanced=True,
    )
    min_points: int | None = parameter(
        "integer",
        "Smallest region",
        "The fewest distinct locations in a region.",
        default=None,
        low=1,
        advanced=True,
    )
    max_points: int | None = parameter(
        "integer", "Largest region", "The most points in a region.", default=None, low=1, advanced=True
    )
    max_gap: float | None = parameter(
        "number",
        "Widest gap",
        "The longest step between neighbouring points of one region. "
        "Unless set, it is drawn from their spacing.",
        default=None,
        automatic=True,
        low=0,
        open_low=True,
        unit="m",
        advanced=True,
    )
    null: str | None = parameter(
        "choice",
        "Null model",
        "What chance data is like. A shuffle has no geography; a surrogate is as smooth as the data. "
        "Unless set, the model that suits the measure.",
        default=None,
        automatic=True,
        choices=tuple(NULL_MODELS),
        advanced=True,
    )
    adjust_for: Sequence[str] = parameter(
        "columns",
        "Allow for",
        "Columns that may explain the pattern, such as depth or rock type. "
        "Regions must then stand out from what these lead one to expect.",
        default=(),
        holds=("number", "category", "boolean", "date"),
        advanced=True,
    )
    background: float | None = parameter(
        "number",
        "Width of the regional trend",
        "Regions must stand out from a smooth trend of this width. "
        "Make it at least twice as wide as the anomalies that you seek.",
        default=None,
        low=0,
        open_low=True,
        unit="m",
        advanced=True,
    )
    test_together: bool = parameter(
        "flag",
        "Test the overlap",
        "Where several classes or columns meet, also ask whether that is more than coincidence.",
        default=True,
        advanced=True,
    )
    time: str | None = parameter(
        "column",
        "Time",
        "The column of dates. With it, a region is a place and a period.",
        default=None,
        holds=("date", "number"),
        advanced=True,
    )
    time_step: str | None = parameter(
        "choice",
        "Time step",
        "The length of the periods into which dates are grouped. Unless set, it is drawn from the dates: "
        "for repeat samples, the survey's rounds or the usual time between visits.",
        default=None,
        automatic=True,
        choices=TIME_STEPS,
        advanced=True,
    )
    time_scale: float | None = parameter(
        "number",
        "Time scale",
        "The distance that counts as much as one day, or as one unit of a time that is a number. "
        "Unless set, it is drawn from the spacing of the points.",
        default=None,
        automatic=True,
        low=0,
        open_low=True,
        unit="m",
        advanced=True,
    )
    depth: str | None = parameter(
        "column",
        "Depth",
        "The column of depths or elevations. With it, a region is a body with a top and a bottom.",
        default=None,
        advanced=True,
    )
    vertical_scale: float | None = parameter(
        "number",
        "Vertical scale",
        "How many metres sideways count as much as one unit of depth. Raise it for thin, wide bodies. "
        "Unless set, it is drawn from the spacing of the samples.",
        default=None,
        automatic=True,
        low=0,
        open_low=True,
        advanced=True,
    )
    depth_direction: str | None = parameter(
        "choice",
        "Larger values lie",
        "Down for depths, and up for elevations. Unless set, it is told from the column's name and values.",
        default=None,
        automatic=True,
        choices=("down", "up"),
        advanced=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "measure", _configured(self.measure, Measure, MEASURES))
        object.__setattr__(self, "algorithm", _configured(self.algorithm, Algorithm, ALGORITHMS))
        if self.min_points and self.max_points and self.min_points > self.max_points:
            raise InputError(
                f"The smallest region is over the largest: min_points is {self.min_points}, and max_points "
                f"is {self.max_points}. Change one of them."
            )
        if self.time is not None and self.depth is not None:
            raise InputError(
                "A search can have a time or a depth, but not both. Leave one out, and filter by it instead."
            )
        if self.null not in (None, *self.measure.null_models, *self.null_models):
            raise InputError(
                f"The null model {self.null!r} does not suit this measure. "
                f"Leave it unset, or choose one of {listing(self.null_models)}."
            )
        if (self.adjust_for or self.background) and not self.measure.adjustable:
            raise InputError(
                "This question cannot allow for other columns or a regional trend (adjust_for, background). "
                "Leave them out, or keep only comparable rows."
            )
        if asked := [name for name in self.adjust_for if name in self.measure.column_names()]:
            raise InputError(
                f"{listing(asked)} is both asked about and allowed for, so nothing could stand out. "
                "Remove it from one of the two."
            )
        if self.depth in self.measure.column_names():
            raise InputError(
                f"{self.depth!r} is both asked about and the depth, so all deep or shallow ground would "
                "stand out. Remove it from the question."
            )

    def refuse_unsuited(self, kinds: Collection[str]) -> None:
        """Raise an error if the measure, algorithm or null model has no meaning in these kinds of space."""
        refuse_unsuited(type(self.measure).__name__, self.measure, kinds)
        if self.measure.counts_points and "time" in kinds and not isinstance(self.algorithm, Multiscale):
            raise InputError(
                f"{type(self.algorithm).__name__} cannot count events in time, since their cells have no "
                "distances along it. Use multiscale."
            )
        refuse_unsuited(type(self.algorithm).__name__, self.algorithm, kinds)
        refuse_unsuited(f"The null model {self.null_model.key!r}", self.null_model, kinds)

    @property
    def layout(self) -> Layout:
        """The settings that decide the geometry. A scale counts only beside its own column."""
        if self.time is not None:
            repeats = not self.measure.counts_points
            return Layout(self.max_gap, self.time, None, self.time_scale, None, self.time_step, repeats)
        if self.depth is not None:
            return Layout(self.max_gap, None, self.depth, self.vertical_scale, self.depth_direction)
        return Layout(self.max_gap)

    @property
    def idle(self) -> set[str]:
        """The parameters that have no effect beside the others, which controls and reports leave out."""
        idle = {name for axis, names in _OF_AXIS.items() if getattr(self, axis) is None for name in names}
        return idle if self.has_p_together else idle | {"test_together"}

    def column_names(self) -> list[str]:
        """All the table's columns that these settings read."""
        axes = [getattr(self, axis) for axis in self.layout.kinds]
        return list(dict.fromkeys([*self.measure.column_names(), *self.adjust_for, *axes]))

    @property
    def null_models(self) -> tuple[str, ...]:
        """The keys of the null models that suit the measure in this kind of space, the default first."""
        return suited_models(self.measure, self.layout.kinds)

    @property
    def has_p_together(self) -> bool:
        """Whether the measure rewards an overlap, so that results have the column ``p_together``."""
        return "independent" in self.null_models

    @property
    def null_model(self) -> NullModel:
        """The chosen null model, or else the measure's default."""
        return NULL_MODELS[self.null or (self.null_models or self.measure.null_models)[0]]

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values, in which the measure and the algorithm each have a ``name``."""
        values = super().to_dict()
        for part, registry in (("measure", MEASURES), ("algorithm", ALGORITHMS)):
            chosen = getattr(self, part)
            if registry.get(chosen.key) is not type(chosen):
                raise InputError(
                    f"{type(chosen).__name__} is your own code, and stored settings hold only data. "
                    "Keep its script instead."
                )
            values[part] = {"name": chosen.key, **values[part]}
        return values

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        if "measure" not in values:
            raise InputError(f"The settings name no measure. Give one of {listing(MEASURES)}.")
        return super().from_dict(values)


def _configured(value: Any, base: type, registry: Mapping[str, Any]) -> Any:
    """An object of the base class, from itself, a name, or a name with parameters."""
    if isinstance(value, base):
        return value
    given = dict(value) if isinstance(value, Mapping) else {"name": value}
    name = given.pop("name", None)
    if not isinstance(name, str) or name not in registry:
        noun = base.__name__.lower()
        raise InputError(f"{name!r} is no {noun}. Give a configured {noun}, or one of {listing(registry)}.")
    return registry[name].from_dict(given)
