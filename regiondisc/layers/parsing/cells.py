"""Give each column of a raw table its type: numbers (censored or not), yes/no, dates or text."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ... import columns
from ...core.bookkeeping import names_label, words
from ...errors import listing
from ..reading import Reading
from ..report import counted
from .analytes import lists_analytes
from .dates import iso_dates, numbers_as_dates, parse_dates
from .missing import missing_codes
from .names import is_identifier, is_unit, names_zone
from .numerals import Cell, Parsed, arrow_text, decimal_votes, is_text, parse_cell, parse_column, spread

_BLANK_TEXT = ["", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan", "N.S.", "<Null>", "\\N"]
_BOOLEANS = (
    ("yes", "no"),
    ("true", "false"),
    ("y", "n"),
    ("t", "f"),
    ("ja", "nein"),
    ("oui", "non"),
    ("wahr", "falsch"),
)
_PADDED_NUMBERS = {"month", "day", "hour", "depth", "azimuth", "strike", "dip", "bearing", "ppm", "ppb"}
_STRAY_SHARE = 0.1
_LONG_ID = 1e14


@dataclass
class Typed:
    """A table's columns, the `Cell` kinds of the censored ones, and the units that were written in cells."""

    columns: dict[str, pd.Series]
    kinds: dict[str, np.ndarray]
    units: dict[str, str]


def type_columns(table: pd.DataFrame, decimal: str, reading: Reading) -> Typed:
    """Convert every column. `decimal` is the table's usual mark, which a column's own cells can overrule."""
    typed = Typed({}, {}, {})
    coded: dict[str, int] = {}
    for name in reading.options.verbatim or ():
        columns.column(table, name)
    for name, column in table.items():
        if name in (reading.options.verbatim or ()):
            typed.columns[name] = column
            continue
        if is_text(column):
            if unit := _unit_in_cells(name, column):
                column, typed.units[name] = column.str.strip().str.removesuffix(unit), unit
            column, kinds = _from_text(name, column, decimal, reading)
            if kinds is not None and ((kinds == Cell.BELOW) | (kinds == Cell.ABOVE)).any():
                typed.kinds[name] = kinds
        if column.dtype.kind in "fiu":
            values = column.to_numpy(float)
            declared = () if names_label(name) else reading.declared.missing
            if (codes := missing_codes(values, declared)).any():
                values, coded[name] = np.where(codes, np.nan, values), int(codes.sum())
            column = numbers_as_dates(name, _plainest(values, column.index, name in typed.kinds), reading)
        typed.columns[name] = column
    if coded:
        cells = counted(sum(coded.values()), "cell")
        reading.assume(f"Codes such as -9999 were read as missing, in {cells} of {listing(coded, 5)}.")
    return typed


def table_decimal(table: pd.DataFrame, reading: Reading) -> str:
    """The decimal mark of most cells that show one."""
    texts = [column for _, column in table.items() if is_text(column)]
    points, commas, unclear = decimal_votes(cell for column in texts for cell in spread(column, 30))
    separator = reading.options.separator or reading.report.guessed.get("separator")
    likely = "," if commas > points or (not points and separator == ";" and "," in "".join(unclear)) else "."
    seen = reading.report.guessed.get("decimal")
    mark = reading.settle("decimal", seen or likely)
    if mark == "," and (commas or seen):
        reading.found("Numbers have decimal commas.")
    return mark


def trimmed(column: pd.Series) -> pd.Series:
    """Text without the spaces around it, with its accents composed, and with blank cells missing."""
    text = arrow_text(column)
    if pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.ascii_trim_whitespace(text)
    else:
        text = pc.utf8_normalize(pc.utf8_trim_whitespace(text), "NFC")
    if pc.min(pc.binary_length(text)).as_py() == 0:
        text = pc.if_else(pc.equal(text, ""), None, text)
    return pd.Series(pd.array(text, dtype="str"), column.index)


def _unit_in_cells(name: str, column: pd.Series) -> str:
    """The unit that follows every number of a column, as in ``12 m`` or ``5%``."""
    ends = [re.fullmatch(r"[-<> ]*[\d.,]+ ?([^\d.,].*)", cell.strip()) for cell in spread(column, 12)]
    units = {end[1] for end in ends if end}
    unit = units.pop() if len(units) == 1 and ends.count(None) <= len(ends) / 4 else ""
    return (
        unit if is_unit(unit) and not (is_identifier(name) or re.fullmatch(r"[A-Z]|.*\d\d.*", unit)) else ""
    )


def _from_text(
    name: str, column: pd.Series, decimal: str, reading: Reading
) -> tuple[pd.Series, np.ndarray | None]:
    sample = spread(column)
    if any(cell[:1].isspace() or not cell for cell in sample):
        column = trimmed(column)
        sample = spread(column)
    if any(cell.startswith("(") for cell in sample):
        column = _without_brackets(name, column, reading)
    kinds = [parse_cell(cell)[0] for cell in sample[:: len(sample) // 50 + 1]]
    if kinds.count(Cell.WORD) <= 0.75 * len(kinds) and not name.endswith(columns.QUALIFIER_SUFFIX):
        parsed = parse_column(column, _column_decimal(name, sample, decimal, reading))
        if _is_numeric(name, column, parsed, reading):
            return pd.Series(parsed.values, column.index), parsed.kinds
    sample = [cell.strip() for cell in sample]
    if (dates := iso_dates(column, sample)) is not None:
        return dates, None
    column = trimmed(column)
    if sample and all(
        re.fullmatch(r'="\d+"', cell) for cell in sample
    ):  # Some exports write ="007", so that Excel keeps the zeros.
        return column.str.replace(r'^="(.*)"$', r"\1", regex=True), None
    dates = parse_dates(name, column, sample, reading)
    return _booleans_or_text(name, column, sample) if dates is None else dates, None


def _column_decimal(name: str, sample: list[str], usual: str, reading: Reading) -> str:
    if reading.options.decimal or (usual == "." and not any("," in cell for cell in sample)):
        return usual
    points, commas, unclear = decimal_votes(sample)
    if points or commas:
        return "," if commas > points else "."
    if unclear and usual not in unclear[0]:
        value = parse_cell(unclear[0], usual)[1]
        reading.assume(
            f"In {name!r}, {unclear[0]!r} was read as {value:g}. If that is wrong, choose the decimal mark."
        )
    return usual


def _is_numeric(name: str, column: pd.Series, parsed: Parsed, reading: Reading) -> bool:
    """Whether a column is numbers with at most a few stray words, and not labels made of digits."""
    known = ~np.isnan(parsed.values)
    stray = parsed.kinds == Cell.WORD
    count, strays = int(known.sum()), int(stray.sum())
    if not count:
        return (
            not strays
            and not (parsed.kinds == Cell.BELOW).any()
            and not column.str.contains("[a-z]{4}").any()
        )
    values = parsed.values if count == len(known) else parsed.values[known]
    whole = _all_whole(values)
    if whole and not _PADDED_NUMBERS & {*words(name)} and _are_labels(name, column, values):
        return False
    if not whole and are_dotted_labels(name, spread(column, 1000)):
        return False
    if not strays:
        return True
    distinct = column[stray].unique()
    with_digits = bool(pd.Series(distinct).str.contains(r"\d").any())
    if is_identifier(name) or (whole and with_digits and len(np.unique(values)) == count > 20):
        return False
    few = strays <= max(_STRAY_SHARE * (count + strays), count > 2)
    if few or (not with_digits and len(distinct) <= 3 and (strays <= count or not whole)):
        reading.assume(
            f"{name!r} holds numbers, so {counted(strays, 'cell')} became missing: "
            f"{listing(distinct[:5])}{' and others' * (len(distinct) > 5)}."
        )
        return True
    if count >= strays / 3:
        reading.assume(
            f"{name!r} stays text, because {strays:,} of its cells are not numbers: {listing(distinct[:3])}."
        )
    return False


def _are_labels(name: str, column: pd.Series, values: np.ndarray) -> bool:
    """Whether whole numbers would lose something as numbers: leading zeros, a 16th digit, a letter."""
    if (is_identifier(name) or names_zone(name)) and column.str.contains(r"\d ?[eEjJuUbB]").any():
        return True
    padded = column[column.str.startswith("0")].str.fullmatch(r"0\d+\s*").any()
    return bool(padded or (np.abs(values).max() >= _LONG_ID and column.str.fullmatch(r"\d{15,}\s*").any()))


def are_dotted_labels(name: str, cells: list[str]) -> bool:
    """Whether cells such as 1.1 and 1.10 are labels, which as numbers would be one and the same."""
    dotted = {cell.replace(",", ".") for cell in cells if re.fullmatch(r"[1-9]\d*(\.\d+|,\d\d?)", cell)}
    if names_label(name):
        return any(float(cell) % 1 for cell in dotted)
    # Under any other name, only a count that runs on from 1.9 to 1.10 without a repeat gives them away.
    counts_on = any(
        {f"{cell[:-2]}{i}" for i in range(1, 10)} <= dotted for cell in dotted if cell[-3:] == ".10"
    )
    return counts_on and len(dotted) == len(cells)


def _without_brackets(name: str, column: pd.Series, reading: Reading) -> pd.Series:
    """Numbers in brackets as negative ones, if all other cells are numbers too."""
    plain = column.str.replace(r"^\((\d[\d.,]*)\)\s*$", r"-\1", regex=True)
    changed = (plain != column) & column.notna()
    if not changed.any() or is_identifier(name) or (parse_column(plain).kinds == Cell.WORD).any():
        return column
    reading.assume(
        f"In {name!r}, numbers in brackets, such as {column[changed].iloc[0]}, were read as negative."
    )
    return plain


def _all_whole(values: np.ndarray) -> bool:
    return all((part == np.rint(part)).all() for part in (values[:100], values))


def _plainest(values: np.ndarray, index: pd.Index, censored: bool) -> pd.Series:
    """Whole numbers as integers, whatever the format made of them."""
    whole = not censored and _all_whole(values)
    return pd.Series(
        values.astype(np.int64) if whole and (np.abs(values) < 2**53).all() else values, index, copy=False
    )


def _booleans_or_text(name: str, column: pd.Series, sample: list[str]) -> pd.Series:
    # Among codes of two letters NA is Namibia, and among analytes it is sodium.
    two_letter_codes = all(len(cell) == 2 for cell in sample) and {*sample} - {"NA", "no", "No"}
    keep_na = two_letter_codes or lists_analytes(
        name, {cell.title() if len(cell) == 2 else cell for cell in sample}
    )
    blank = column.isin(_BLANK_TEXT + ["NA"] * (not keep_na))
    column = column.mask(blank) if blank.any() else column
    answers = {word for pair in _BOOLEANS for word in pair}
    if not all(cell.lower() in answers or parse_cell(cell)[0] == Cell.MISSING for cell in {*sample}):
        return column
    codes, distinct = column.factorize()
    cells = [cell.lower() for cell in distinct]
    seen = {cell for cell in cells if parse_cell(cell)[0] != Cell.MISSING}
    for yes, no in _BOOLEANS:
        if seen == {yes, no} or (len(yes) > 2 and seen and seen < {yes, no} and not two_letter_codes):
            flags = pd.array([{yes: True, no: False}.get(cell) for cell in cells], dtype="boolean")
            return pd.Series(flags.take(codes, allow_fill=True), column.index)
    return column
