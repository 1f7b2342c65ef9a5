"""The answers that a user has given in a `Lesson`, in order, and the pair of examples to ask about next."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from .teach import Lesson


class Answer(NamedTuple):
    """A verdict on a pair ("better", "skipped") or, if there is no `other`, on one `example`."""

    verdict: Literal["better", "skipped", "interesting", "dull", "cleared"]
    example: int
    other: int | None = None


@dataclass(frozen=True)
class Answers:
    """All else follows from the list of answers, so dropping the last one takes it back completely."""

    given: tuple[Answer, ...] = ()

    @property
    def marks(self) -> dict[int, bool]:
        """Whether each marked example is interesting. The latest answer counts."""
        latest = {each.example: each.verdict for each in self.given if each.other is None}
        return {
            example: verdict == "interesting" for example, verdict in latest.items() if verdict != "cleared"
        }

    @property
    def choices(self) -> list[tuple[int, int]]:
        """The (better, worse) pairs. The latest answer on a pair counts, once."""
        return [pair for pair, verdict in self._pairs() if verdict == "better"]

    def next_pair(self, lesson: Lesson, examples: int) -> tuple[tuple[int, int] | None, bool]:
        """The pair to show, and whether it can still change the fit. Marks on it do not replace it."""
        last = max((place for place, each in enumerate(self.given, 1) if each.other is not None), default=0)
        before, shown = Answers(self.given[:last]), [pair for pair, _ in self._pairs()]
        if pair := lesson.question(before.marks, before.choices, shown):
            return pair, True
        unseen = sorted(set(range(examples)).difference(*shown))
        return (unseen[0], (unseen[0] + 1) % examples) if unseen else None, False

    def _pairs(self) -> list[tuple[tuple[int, int], str]]:
        answered = [
            ((example, other), verdict) for verdict, example, other in self.given if other is not None
        ]
        return list({frozenset(pair): (pair, verdict) for pair, verdict in answered}.values())
