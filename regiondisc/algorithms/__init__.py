"""Search algorithms. To add one, write its class and list it here."""

from .base import Algorithm
from .multiscale import Multiscale

ALGORITHMS: dict[str, type[Algorithm]] = {algorithm.key: algorithm for algorithm in (Multiscale,)}
