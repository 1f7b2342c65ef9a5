"""The rows of a join that found no partner, each with the key that may have been meant."""

import difflib

import numpy as np
import pandas as pd

SIDES = ("layer", "table")
_MOST_KEYS = 50_000  # Near matches are looked for among this many keys of each side.
_MOST_COMPARISONS = 100_000
_LEAST_SIMILARITY = 0.8


def unmatched_table(keys: tuple[pd.Series, pd.Series], alone: tuple[np.ndarray, np.ndarray]) -> pd.DataFrame:
    """One row for each that is `alone` on either side: its side, its number from 1, its key, a near match."""
    if not (alone[0].any() or alone[1].any()):
        return pd.DataFrame(columns=["side", "row", "key", "near match"])
    texts = [each.convert_dtypes().astype("str") for each in keys]
    parts = []
    for side, other in ((0, 1), (1, 0)):
        lone = texts[side][alone[side]].reset_index(drop=True)
        near = _near_matches(lone.dropna().drop_duplicates(), texts[other], alone[other]) if len(lone) else {}
        rows = np.flatnonzero(alone[side]) + 1
        columns = {"side": SIDES[side], "row": rows, "key": lone, "near match": lone.map(near).astype("str")}
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def near_pairs(unmatched: pd.DataFrame, most: int = 3) -> str:
    """A sentence that names some near matches, or nothing."""
    near = unmatched.dropna().head(1000)
    pairs = {frozenset(pair): pair for pair in zip(near["key"], near["near match"], strict=True)}
    named = ", ".join(f"{key!r} and {other!r}" for key, other in list(pairs.values())[:most])
    return f"Some keys nearly match, but were not joined: {named}." if pairs else ""


def _near_matches(lone: pd.Series, others: pd.Series, others_alone: np.ndarray) -> dict[str, str]:
    """Keys that differ only in case, punctuation, zeros or lookalike letters; or else by a typing error."""
    lone, free = lone.head(_MOST_KEYS), others[others_alone].dropna().head(_MOST_KEYS).drop_duplicates()
    candidates = pd.concat([free, others[~others_alone].dropna().head(_MOST_KEYS)]).drop_duplicates()
    by_form = candidates.set_axis(_loose_form(candidates))
    found = _loose_form(lone).map(by_form[~by_form.index.duplicated()])
    near = dict(zip(lone[found.notna()], found.dropna(), strict=True))
    lone, free = lone[found.isna()], free[~free.isin(near.values())]
    if len(lone) * len(free) <= _MOST_COMPARISONS:
        # Neighbouring sites differ in one digit, so only keys with the same digits are compared.
        by_digits = free.groupby(_sorted_digits(free)).agg(list)
        for key, digits in zip(lone, _sorted_digits(lone), strict=True):
            for match in difflib.get_close_matches(key, by_digits.get(digits, []), 1, _LEAST_SIMILARITY):
                near[key] = match
    return near


def _loose_form(keys: pd.Series) -> pd.Series:
    forms = keys.str.lower().str.replace(r"(\d)[-._/ ]+(\d)", r"\1#\2", regex=True)
    forms = forms.str.replace(r"[-._/ ]", "", regex=True)
    for letter, digit in ("o0", "i1", "l1"):
        forms = forms.str.replace(letter, digit)
    return forms.str.replace(r"(^|\D)0+(\d)", r"\1\2", regex=True)


def _sorted_digits(keys: pd.Series) -> pd.Series:
    return keys.map(lambda key: "".join(sorted(filter(str.isdigit, key))))
