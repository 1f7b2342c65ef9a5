"""Figures that do not use pyplot's global state, and show users' text as it was typed."""

import io
import textwrap
import threading
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from .marks import marked

INK = "#1f2a33"
SMALL = 7.0  # points
MM_PER_INCH = 25.4

_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
# Journals refuse Type 3 fonts. matplotlib takes these only as global settings, hence the lock.
_SAVING: Any = {"pdf.fonttype": 42, "svg.hashsalt": "regiondisc", "savefig.bbox": "standard"}
_lock = threading.RLock()


class Sheet(Figure):
    """A figure that shows itself in a notebook."""

    def add_plain_axes(self) -> Axes:
        """Axes with thin lines and small labels."""
        axes = self.add_subplot(facecolor="white")
        axes.tick_params(labelsize=SMALL, width=0.5, length=2.5, colors=INK)
        axes.spines[:].set(linewidth=0.6, color=INK)
        axes.grid(False)
        return axes

    def keep_text_plain(self) -> None:
        """Stop dollar signs in the present texts from starting formulas."""
        for text in self.findobj(Text):
            text.set(parse_math=False, usetex=False)

    def to_bytes(self, format: str, dpi: int) -> bytes:
        """A PNG, SVG or PDF file; the same bytes for the same figure."""
        file = io.BytesIO()
        with _lock, matplotlib.rc_context(_SAVING):
            self.savefig(file, format=format, dpi=dpi, facecolor="white", metadata=_UNDATED[format])
        return marked(file.getvalue(), format)

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png", 130)


def wrapped(text: object, width: float, lines: int = 3) -> str:
    """Printable text in at most so many lines of `width` characters."""
    printable = "".join(each if each.isprintable() else " " for each in str(text))
    return textwrap.fill(printable, int(width), max_lines=lines, placeholder=" …")
