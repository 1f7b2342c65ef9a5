"""Undo and redo. Each action keeps the other values of just the keys that it changed.

So undoing an action leaves alone whatever was done to other keys since: runs, or another layer's sliders.
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .store import Store

MOST_ACTIONS = 50


@dataclass(frozen=True)
class Action:
    """Something that the user did. `label` says what, in the imperative: "Remove wells"."""

    key: str
    label: str


class UndoStack:
    """The latest actions on a store, kept in that store under ``actions/``."""

    def __init__(self, store: Store) -> None:
        self._store, self._recording = store, False

    @contextmanager
    def action(self, label: str) -> Iterator[None]:
        """Make the block's changes one action. Inside another action, they are part of that one."""
        with self._store.transaction() as before:
            outer, self._recording = self._recording, True
            try:
                yield
            finally:
                self._recording = outer
            changed = {key: text for key, text in before.items() if text != self._store.text(key)}
            if outer or not changed:
                return
            done = self._keys("done")
            for key in [*done[: max(0, len(done) + 1 - MOST_ACTIONS)], *self._keys("undone")]:
                self._store.set(key, None)
            self._push("done", label, changed)

    def to_undo(self) -> Action | None:
        """The action that `undo` would take back."""
        return self._last("done")

    def to_redo(self) -> Action | None:
        """The action that `redo` would do again."""
        return self._last("undone")

    def undo(self, action: Action | None = None) -> bool:
        """Take back the last action, unless another `action` is expected. Say whether anything changed."""
        return self._swap("done", "undone", action)

    def redo(self, action: Action | None = None) -> bool:
        """Do again what was last undone. See `undo`."""
        return self._swap("undone", "done", action)

    def changed_keys(self) -> set[str]:
        """The keys that undo or redo could change."""
        return {key for each in self._store.matching("actions/.*") for key in self._store.get(each)["texts"]}

    def _swap(self, source: str, target: str, expected: Action | None) -> bool:
        store = self._store
        with store.transaction():
            action = self._last(source)
            if action is None or expected not in (None, action):
                return False
            texts = store.get(action.key)["texts"]
            self._push(target, action.label, {key: store.text(key) for key in texts})
            for key, text in texts.items():
                store.set(key, text and json.loads(text))
            store.set(action.key, None)
            return True

    def _push(self, stack: str, label: str, texts: dict[str, str | None]) -> None:
        # The clock gives each a key of its own, also in two processes. It may have been set back.
        number = max([time.time_ns(), *(int(key.rpartition("/")[2]) + 1 for key in self._keys(stack))])
        self._store.set(f"actions/{stack}/{number:020}", {"label": label, "texts": texts})

    def _last(self, stack: str) -> Action | None:
        with self._store.lock:
            keys = self._keys(stack)
            return Action(keys[-1], self._store.get(keys[-1])["label"]) if keys else None

    def _keys(self, stack: str) -> list[str]:
        return sorted(self._store.matching(f"actions/{stack}/.*"))
