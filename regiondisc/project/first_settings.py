"""The settings that a layer, or a newly picked question, starts with."""

import contextlib

import geopandas as gpd

from ..errors import InputError, collect_notices
from ..examples import EXAMPLES
from ..layers.layer import Layer
from ..layers.origin import SampleNode
from ..measures import MEASURES, Measure
from ..settings import Settings

KOLA = EXAMPLES["colocation"].settings


def first_settings(layer: Layer) -> Settings:
    """The first measure that the layer's columns can answer."""
    if layer.node == SampleNode("kola"):
        return KOLA
    for kind in MEASURES.values():
        with contextlib.suppress(InputError), collect_notices():
            return Settings(kind.suggest(layer.data))
    raise InputError(
        f"No column of {layer.name!r} varies, apart from ids and coordinates, so there is nothing to search "
        "for. Load another file on the Data page, or attach columns on the Combine page."
    )


def first_measure(kind: type[Measure], points: gpd.GeoDataFrame, before: Measure) -> Measure:
    """The measure for another question. It keeps the list of classes, if both questions have one."""
    with collect_notices():
        measure = kind.suggest(points)
    if "classes" in kind.parameters() and "classes" in before.parameters():
        with contextlib.suppress(InputError):
            return measure.replace(classes=getattr(before, "classes", ()))
    return measure
