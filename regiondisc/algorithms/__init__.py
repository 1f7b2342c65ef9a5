"""Search algorithms. To add one, write its class and list it here."""

from .base import Algorithm
from .clever import CLEVER
from .mosaic import MOSAIC
from .multiscale import Multiscale
from .scah import SCAH
from .schg import SCHG
from .scmrg import SCMRG

ALGORITHMS: dict[str, type[Algorithm]] = {
    algorithm.key: algorithm for algorithm in (Multiscale, SCAH, SCHG, SCMRG, MOSAIC, CLEVER)
}
