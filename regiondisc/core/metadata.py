"""What a table knows about itself, beyond its cells. It is kept in the table's ``attrs`` as plain JSON."""

from typing import Any, Protocol, TypedDict, Unpack


class _Described(Protocol):
    """A DataFrame, or a raster that is about to be attached to one."""

    attrs: dict[Any, Any]


class CensoredColumn(TypedDict):
    """Enough of a censored column to recognise it: its commonest limits and its lowest distinct values."""

    limits: list[float]
    lowest: list[float]


class GridLayout(TypedDict):
    """The rows and columns of a grid, and the six numbers that place them: see `Lattice`."""

    transform: list[float]
    width: int
    height: int


class _Fields(TypedDict, total=False):
    units: dict[str, str]
    coordinates: list[str]
    flags: list[str]
    censored: dict[str, CensoredColumn]
    uncensored: list[str]
    sources: list[str]
    credits: list[str]
    grid: GridLayout


class _ByColumn(dict[str, Any]):
    """A field with an entry for each column. Entries are replaced whole, so that copies can share them.

    pandas makes a deep copy of ``attrs`` whenever a column is read. For a survey with forty censored columns,
    that would take a hundred times as long as the reading.
    """

    def __deepcopy__(self, _: object) -> "_ByColumn":
        return _ByColumn(self)


class _Names(list[str]):
    """The same for a field that lists columns."""

    def __deepcopy__(self, _: object) -> "_Names":
        return _Names(self)


class Metadata:
    """A typed view of one table's metadata. What it gives are copies: change them with `update`.

    >>> import pandas as pd
    >>> wells = pd.DataFrame({"As": [12.0]})
    >>> Metadata(wells).update(units={"As": "µg/L"})
    >>> Metadata(wells).units, Metadata(wells).credits
    ({'As': 'µg/L'}, [])
    """

    def __init__(self, table: _Described) -> None:
        self._attrs = table.attrs

    @property
    def units(self) -> dict[str, str]:
        """The units of the columns that have one."""
        return dict(self._attrs.get("units", {}))

    @property
    def coordinates(self) -> list[str]:
        """The columns that the geometry was read from."""
        return list(self._attrs.get("coordinates", ()))

    @property
    def flags(self) -> list[str]:
        """The columns that only mark the censored values of another."""
        return list(self._attrs.get("flags", ()))

    @property
    def censored(self) -> dict[str, CensoredColumn]:
        """The columns that had censored values when the table was made."""
        return dict(self._attrs.get("censored", {}))

    @property
    def uncensored(self) -> list[str]:
        """The other columns that such a table had."""
        return list(self._attrs.get("uncensored", ()))

    @property
    def sources(self) -> list[str]:
        """The paths of the files that the table was read from."""
        return list(self._attrs.get("sources", ()))

    @property
    def credits(self) -> list[str]:
        """Whom to credit for the data."""
        return list(self._attrs.get("credits", ()))

    @property
    def grid(self) -> GridLayout | None:
        """The grid whose cells the rows are, if they were read from one."""
        layout = self._attrs.get("grid")
        return layout and GridLayout(
            transform=list(layout["transform"]), width=layout["width"], height=layout["height"]
        )

    def update(self, **fields: Unpack[_Fields]) -> None:
        """Set some fields, and keep the others."""
        for name, value in fields.items():
            if isinstance(value, dict):
                value = _ByColumn(value)
            elif isinstance(value, list):
                value = _Names(value)
            self._attrs[name] = value

    def to_dict(self) -> dict[str, Any]:
        """All fields as plain JSON values, which `update` takes back."""
        return dict(self._attrs)

    def copy_to(self, table: _Described) -> None:
        """Give another table this metadata, in place of its own."""
        table.attrs = self.to_dict()

    def clear(self) -> None:
        """Forget everything."""
        self._attrs.clear()
