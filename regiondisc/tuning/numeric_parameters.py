"""The numeric parameters of a search by plain name, be they its own, its measure's or its algorithm's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.parameters import Parameter
from ..errors import InputError, listing
from ..measures import Measure
from ..settings import Settings


def as_settings(chosen: Settings | Measure) -> Settings:
    """Settings, from themselves or from a measure alone."""
    return chosen if isinstance(chosen, Settings) else Settings(chosen)


def numeric_parameters(settings: Settings) -> dict[str, Parameter]:
    """The declarations of all parameters that take numbers, the measure's first."""
    found: dict[str, Parameter] = {}
    for owner in (settings.measure, settings, settings.algorithm):
        for name, declaration in owner.parameters().items():
            choices = declaration.choices and all(type(each) in (int, float) for each in declaration.choices)
            if declaration.kind in ("number", "integer") or choices:
                found.setdefault(name, declaration)
    return found


def main_sliders(settings: Settings) -> dict[str, Parameter]:
    """The declarations of the parameters that have a slider outside More."""
    return {
        name: each for name, each in numeric_parameters(settings).items() if each.slider and not each.advanced
    }


def declaration_of(settings: Settings, name: str) -> Parameter:
    """One parameter's declaration, or an error that lists the others."""
    known = numeric_parameters(settings)
    if name not in known:
        raise InputError(f"These settings have no numeric parameter {name!r}. Choose from {listing(known)}.")
    return known[name]


def value_of(settings: Settings, name: str) -> Any:
    """A parameter's present value."""
    owners = (settings.measure, settings, settings.algorithm)
    return next(getattr(owner, name) for owner in owners if name in owner.parameters())


def with_values(settings: Settings, values: Mapping[str, Any]) -> Settings:
    """The settings with these parameters changed."""
    rest, parts = dict(values), []
    for owner in (settings.measure, settings, settings.algorithm):
        parts.append({name: rest.pop(name) for name in owner.parameters() if name in rest})
    return settings.replace(
        measure=settings.measure.replace(**parts[0]),
        algorithm=settings.algorithm.replace(**parts[2]),
        **parts[1],
    )


def slider_values(declaration: Parameter) -> np.ndarray:
    """The values at which a parameter's slider can stand; without a slider, its choices, if any."""
    if not declaration.slider:
        return np.array(declaration.choices)
    low, high, step = declaration.slider
    return np.round(low + step * np.arange(round((high - low) / step) + 1), 10)
