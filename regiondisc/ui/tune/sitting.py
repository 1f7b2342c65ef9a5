"""The examples and answers of Teach by example, as the project keeps them for each question."""

import secrets
from dataclasses import dataclass
from typing import Self

import geopandas as gpd

from ...core.memo import memo
from ...project.region_tables import from_plain, to_plain
from ...settings import Settings
from ...tuning.answers import Answer, Answers
from ...tuning.numeric_parameters import main_sliders
from .. import state
from . import shared

_SITTINGS = "sittings"  # a list of ids. Each has its "examples <id>" and its "answers <id>".


@dataclass(frozen=True)
class Sitting:
    """One question's examples, the `settings` that the fit starts from, and the `answers` so far."""

    key: str
    settings: Settings
    answers: Answers

    @classmethod
    def find(cls) -> Self | None:
        """That for the present question, wherever the main sliders stand."""
        now = state.current_settings()
        for key in state.recall(_SITTINGS, [], "version"):
            stored = state.recall(f"answers {key}", scope="version")
            settings = Settings.from_dict(stored["settings"])
            if shared.differ_only_in(settings, now, main_sliders(settings)):
                return cls(key, settings, Answers(tuple(Answer(*each) for each in stored["answers"])))
        return None

    @classmethod
    def begin(cls, settings: Settings, examples: gpd.GeoDataFrame) -> None:
        """Keep the examples of a new question."""
        key = secrets.token_hex(4)
        state.remember(f"examples {key}", to_plain(examples), "version")
        cls(key, settings, Answers())._save(settings, ())
        state.remember(_SITTINGS, [*state.recall(_SITTINGS, [], "version"), key], "version")

    def examples(self, points: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
        """The regions to judge."""
        name = f"examples {self.key}"
        return memo(
            points, "examples", lambda: from_plain(state.recall(name, scope="version"), points.crs), name
        )

    def answer(self, answer: Answer) -> None:
        """Add to the answers that were on show. A repeated click therefore changes nothing."""
        self._save(self.settings, (*self.answers.given, answer), "Judge an example")

    def take_back(self) -> None:
        """Drop the last of the answers that were on show."""
        self._save(self.settings, self.answers.given[:-1], "Take back a judgement")

    def start_again(self) -> None:
        """Drop all answers, and fit from where the sliders now stand."""
        self._save(state.current_settings(), (), "Start the judgements again")

    def _save(self, settings: Settings, answers: tuple[Answer, ...], undo: str = "") -> None:
        stored = {"settings": settings.to_dict(), "answers": [list(each) for each in answers]}
        state.remember(f"answers {self.key}", stored, "version", undo)
