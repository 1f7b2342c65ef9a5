"""Recognise chemistry: the names of analytes, units of concentration, and the columns of a long table."""

import re
from collections.abc import Iterable, Mapping

import pandas as pd

from ...core.bookkeeping import words
from .names import axis_name
from .numerals import simplified

_ELEMENTS = (
    "H|Li|Be|B|C|N|O|F|Na|Mg|Al|Si|P|S|Cl|K|Ca|Sc|Ti|V|Cr|Mn|Fe|Co|Ni|Cu|Zn|Ga|Ge|As|Se|Br|Rb|Sr|Y|Zr|Nb|Mo|Ru|"
    "Rh|Pd|Ag|Cd|In|Sn|Sb|Te|I|Cs|Ba|La|Ce|Pr|Nd|Sm|Eu|Gd|Tb|Dy|Ho|Er|Tm|Yb|Lu|Hf|Ta|W|Re|Os|Ir|Pt|Au|Hg|Tl|"
    "Pb|Bi|Rn|Ra|Th|U"
)
_FORMULA = rf"({_ELEMENTS})(\d?O\d?T?)?|HCO3|NH[34]|[TD]OC|TDS|TSS"
_SUBSTANCE = re.compile(
    "alumin|ammoni|antimony|arsenic|barium|benzene|boron|cadmium|calcium|carbonate|chlorid|chromium|cobalt|"
    "copper|fluorid|gold|iron|lead|lithium|magnesium|manganese|mercury|molybden|nickel|nitrate|nitrite|"
    "phosph|potassium|selenium|silica|silver|sodium|strontium|sul(f|ph)ate|toluene|uranium|vanadium|zinc"
)
_CONCENTRATION_UNIT = re.compile(
    r"(?<![a-z])(pp[mbt]|[mμunp]?g ?[/_. ]? ?(k?g|m?l|t|m3)|[mμun](mol|eq) ?[/_]? ?(l|kg)|gpt)(?![a-z])"
)
# Quantities that can be negative, whatever their unit.
_SIGNED = re.compile(
    r"elev\w*|alt\w*|depth|height|z|rl|temp\w*|eh|orp|redox|mag\w*tude|year|[δε]\w*|d|del|delta|eps\w*|permil|"
    r"anom\w*|loi|resid\w*|log|ln|[aci]lr|diff\w*|change|trend|slope|flux|balance|excess|err\w*|score|anc"
)
_ANALYTE_COLUMN = re.compile(
    "analyte|param|characteristic|determin[ae]nd|element|constituent|compound|substance|chemical|pollutant",
    re.IGNORECASE,
)
_UNIT_COLUMN = re.compile(
    r"(.*(result|value|measure)\W*_*)?(units?|uom|einheit|unité|unidade?)\W*_*(code|cd|name)?", re.IGNORECASE
)
RESULT_WORD = re.compile(r"result\w*|values?|va|conc\w*|measure\w*")


def is_concentration_unit(text: str) -> bool:
    """Whether the text holds a unit such as ``ppm`` or ``µg/L``."""
    return _CONCENTRATION_UNIT.search(simplified(text)) is not None


def names_analyte(name: str, letters: bool = False) -> bool:
    """Whether a name starts with a chemical's symbol or name. A lone letter counts only with `letters`."""
    first = re.split(r"[^A-Za-z0-9]", name.strip(), maxsplit=1)[0]
    formula = re.fullmatch(_FORMULA, first) or re.fullmatch(_FORMULA.upper().replace(r"\D", r"\d"), first)
    return bool((formula and (letters or len(first) > 1)) or _SUBSTANCE.match(first.lower()))


def can_be_negative(name: str, unit: str = "") -> bool:
    """Whether a name or unit says that the quantity has a sign, as heights, δ¹⁸O and anomalies do."""
    axis = axis_name(name)
    placed = axis is not None and not (axis.weak and is_concentration_unit(f"{name} {unit}"))
    return placed or "‰" in name + unit or any(map(_SIGNED.fullmatch, words(name)))


def is_concentration(name: str, unit: str = "") -> bool:
    """Whether a column's name or unit says that it holds concentrations.

    >>> [is_concentration(name) for name in ("Pb_ppm", "SiO2", "U", "d18O", "Au anomaly (ppb)")]
    [True, True, False, False, False]
    """
    percent = re.search(r"%|pct|perc", f"{name} {unit}".lower()) is not None
    chemical = is_concentration_unit(f"{name} {unit}") or names_analyte(name, letters=percent)
    return chemical and not can_be_negative(name, unit)


def lists_analytes(name: str, cells: Iterable[str]) -> bool:
    """Whether a text column says which analyte each row is about, by its name or by its distinct cells."""
    if _ANALYTE_COLUMN.search(name) and not _UNIT_COLUMN.fullmatch(words(name)[-1]):
        return True
    cells = list(cells)
    # In capitals, the codes of states and countries would pass for symbols.
    known = [cell for cell in cells if names_analyte(cell) and not re.fullmatch("[A-Z]{2}", cell)]
    return len(known) >= max(2, len(cells) / 2)


def analyte_column(texts: Mapping[str, pd.Series]) -> str | None:
    """The text column of a long table that names each row's analyte, if any."""
    found = [
        name
        for name, cells in texts.items()
        if lists_analytes(str(name), map(str, cells.iloc[:: len(cells) // 2000 + 1].dropna().unique()[:200]))
    ]
    return max(found, key=lambda name: texts[name].nunique(), default=None)


def unit_column(texts: Iterable[str]) -> str | None:
    """Among the names of text columns, the one that gives each row's unit, if any."""
    return next((name for name in texts if _UNIT_COLUMN.fullmatch(str(name))), None)
