"""Dates written as text or as numbers."""

import re

import pandas as pd
import pyarrow as pa

from ...core.bookkeeping import words
from ..reading import Reading
from .numerals import Cell, arrow_text, parse_cell

_TIME = r"([ T]+\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?)?"
_ISO = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?([ T]\d\d?:\d\d.*)?")
_NUMERIC = re.compile(rf"\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?P<year>\d{{4}}|\d\d){_TIME}")
_NAMED = re.compile(rf"(\d\d?[- ][A-Za-z]{{3,9}}[- ]|[A-Za-z]{{3,9}} \d\d?, )(?P<year>\d{{4}}|\d\d){_TIME}")
_DATE_WORDS = {"date", "datum", "fecha", "sampdate", "colldate", "datetime"}
_SERIAL_DAYS = (10_000, 60_000)  # 1927 to 2064


def parse_dates(name: str, column: pd.Series, sample: list[str], reading: Reading) -> pd.Series | None:
    """The column as dates (in UTC, if it has zones), or None unless every filled cell is clearly one."""
    sample = [cell for cell in sample if parse_cell(cell)[0] != Cell.MISSING]
    pattern = next(
        (each for each in (_ISO, _NUMERIC, _NAMED) if sample and all(map(each.fullmatch, sample))), None
    )
    if pattern is None:
        return None
    codes, distinct = column.factorize()
    cells = pd.Series(distinct)
    first = pattern.fullmatch(sample[0])
    assert first is not None
    if pattern is _NUMERIC:
        dates = _day_and_month(name, cells, first, reading)
    else:
        dates = _to_dates(cells, "ISO8601" if pattern is _ISO else "mixed")
    if dates is None:
        return None
    if len(first.groupdict().get("year", "")) == 2:
        today, century = pd.Timestamp.now(), pd.DateOffset(years=100)
        dates = dates.mask(dates > today, dates - century)
        reading.found(f"The two-digit years in {name!r} were taken to lie in the last hundred years.")
    return pd.Series(dates.reindex(codes).to_numpy(), column.index)


def numbers_as_dates(name: str, column: pd.Series, reading: Reading) -> pd.Series:
    """Spreadsheet day numbers or 20240131, in a column named as a date. Others are returned as they are."""
    parts = words(name)
    if not parts or parts[-1] not in _DATE_WORDS or {"julian", "radiocarbon", "cal", "c", "bp"} & {*parts}:
        return column
    if _SERIAL_DAYS[0] <= column.min() and column.max() <= _SERIAL_DAYS[1]:
        reading.assume(
            f"The numbers in {name!r} were read as a spreadsheet's dates, counted in days from 1900."
        )
        return pd.to_datetime(column, unit="D", origin="1899-12-30").dt.round("s").dt.as_unit("us")
    if column.min() >= 1800_01_01 and column.max() <= 2200_01_01:
        dates = pd.to_datetime(column.round().astype("Int64").astype("str"), format="%Y%m%d", errors="coerce")
        return dates if dates.count() == column.count() else column
    return column


def iso_dates(column: pd.Series, sample: list[str]) -> pd.Series | None:
    """The quick way for a column that holds nothing but well-formed ISO dates."""
    if not (sample and all(map(_ISO.fullmatch, sample))):
        return None
    text = arrow_text(column)
    for zone in (None, "UTC"):
        try:
            pa.array(sample).cast(pa.timestamp("us", zone))
            return pd.Series(text.cast(pa.timestamp("us", zone)).to_numpy(), column.index)
        except pa.ArrowInvalid:
            continue
    return None


def _to_dates(cells: pd.Series, layout: str) -> pd.Series | None:
    dates = pd.to_datetime(cells, format=layout, errors="coerce", utc=True).dt.tz_localize(None)
    failed = cells[dates.isna()]
    return dates.dt.as_unit("us") if all(parse_cell(cell)[0] == Cell.MISSING for cell in failed) else None


def _day_and_month(name: str, cells: pd.Series, first: re.Match[str], reading: Reading) -> pd.Series | None:
    """Dates such as 31/01/2024, in the one order of day and month that fits them all."""
    days = cells.str.replace(r"[ T].*", "", regex=True)
    clock = "2000-01-01 " + cells.str.extract(r"[ T]+(\d.*)")[0].fillna("0:00")
    codes, distinct = clock.factorize()
    if (times := _to_dates(pd.Series(distinct), "mixed")) is None:
        return None
    since_midnight = (times - pd.Timestamp("2000-01-01")).to_numpy()[codes]
    year = "%Y" if len(first["year"]) == 4 else "%y"
    fits = {
        day_first: dates + since_midnight
        for day_first, order in ((True, ("%d", "%m")), (False, ("%m", "%d")))
        if (dates := _to_dates(days, first["mark"].join([*order, year]))) is not None
    }
    if len(fits) == 2 and not fits[True].equals(fits[False]):
        if reading.settle("day_first", None) is None:
            reading.assume(
                f"{name!r} stays text: {first[0]!r} could start with the day or the month. Set day_first."
            )
            return None
        return fits[bool(reading.options.day_first)]
    return next(iter(fits.values()), None)
