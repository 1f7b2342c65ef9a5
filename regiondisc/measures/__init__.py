"""Measures of interestingness. To add one, write its class and list it here."""

from .base import Measure
from .colocation import Colocation
from .correlation import Correlation
from .cross_k import CrossK
from .hotspot import Hotspot
from .variance import HighVariance, LowVariance

MEASURES: dict[str, type[Measure]] = {
    measure.key: measure for measure in (Colocation, Hotspot, HighVariance, LowVariance, Correlation, CrossK)
}
