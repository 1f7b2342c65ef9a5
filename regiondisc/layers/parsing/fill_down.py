"""Tables that give a station's cells once, in its first row, and leave them blank in the rows under it."""

import numpy as np
import pandas as pd

from ..reading import Places, Reading
from ..report import counted


def filled_down(table: pd.DataFrame, places: Places, by_format: bool, reading: Reading) -> pd.DataFrame:
    """The table with those blanks filled, and `places` with it, if the format or the user says so."""
    if places.xy is None or not np.isnan(places.xy[:, 0]).any():
        return table
    last = max(table.columns.get_loc(name) for name in places.columns)
    blank = table[places.columns].isna().all(axis=1).to_numpy()
    starts = ~blank
    for name in table.columns[:last]:  # A row that names another station does not continue this one.
        starts |= (table[name].notna() & (table[name] != table[name].ffill().shift())).to_numpy(
            bool, na_value=True
        )
    above = np.maximum.accumulate(np.where(starts, np.arange(len(table)), 0))
    continues = ~starts & ~blank[above]
    if not continues.any() or not reading.settle("fill_down", by_format):
        return table
    used = table[continues].notna().any().to_numpy()
    end = next((at for at in range(last, len(used)) if used[at]), len(used))
    source = np.where(continues, above, np.arange(len(table)))
    places.xy = places.xy[source]
    reading.found(f"In {counted(int(continues.sum()), 'row')}, blank station cells repeat the row above.")
    return table.assign(**{name: table[name].array.take(source) for name in table.columns[:end]})
