"""What `discover` and `evaluate` return: ranked regions that can also draw themselves."""

from typing import Any

from .ranking import Ranking


class Result(Ranking):
    """The regions of one search. `Ranking` lists its tables and explanations.

    The drawing libraries take a second to load, so each is imported when it is first needed.
    """

    def plot(self, **options: Any) -> Any:
        """A matplotlib figure of the regions. The options are those of `regiondisc.export.figure.plot`."""
        from .export.figure import plot

        return plot(self, **options)

    def to_deck(self, **options: Any) -> Any:
        """An interactive pydeck map. The options are those of `regiondisc.display.deck.notebook.to_deck`."""
        from .display.deck.notebook import to_deck

        return to_deck(self, **options)
