"""Search algorithms. To add one, write its class and list it here."""

from .base import Algorithm
from .classic.clever import CLEVER
from .classic.mosaic import MOSAIC
from .classic.scah import SCAH
from .classic.schg import SCHG
from .classic.scmrg import SCMRG
from .multiscale.search import Multiscale

ALGORITHMS: dict[str, type[Algorithm]] = {
    algorithm.key: algorithm for algorithm in (Multiscale, SCAH, SCHG, SCMRG, MOSAIC, CLEVER)
}
