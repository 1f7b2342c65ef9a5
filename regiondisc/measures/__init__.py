"""Measures of interestingness. To add one, write its class and list it here."""

from .base import Measure
from .colocation import Colocation
from .hotspot import Hotspot

MEASURES: dict[str, type[Measure]] = {measure.key: measure for measure in (Colocation, Hotspot)}
