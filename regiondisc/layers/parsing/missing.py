"""Numbers that stand for "no value"."""

from collections.abc import Collection

import numpy as np

MISSING_CODES = (-9999, -9999.9, -9999.99, -99999, -999999, -9999999)
# These are also real depths and years, so they count as missing only far below a column's other values.
DOUBTFUL_CODES = (-999, -999.25, -999.9, -999.99, -32768, -32767, -1e20, -1e21)
# Likewise, these count only if they are `_FAR_ABOVE` times the column's next highest value.
HIGH_CODES = (999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999, 9999999, 1e20, 1e21)
_FAR_ABOVE = 20
_FILL_VALUE = 0.99e30  # GSLIB, rasters and NetCDF fill gaps with numbers beyond this, of either sign.


def missing_codes(values: np.ndarray, declared: Collection[float] = ()) -> np.ndarray:
    """Which values are -9999 and its like, infinities, huge fill values, or codes that were `declared`."""
    codes = (values <= max(DOUBTFUL_CODES)) | (values >= _FILL_VALUE)
    if codes.any():
        suspects = values[codes]
        sure = np.isin(suspects, MISSING_CODES) | (np.abs(suspects) >= _FILL_VALUE)
        doubtful = np.isin(suspects, DOUBTFUL_CODES)
        others = values[~np.isin(values, suspects[sure | doubtful])]
        codes[codes] = sure | (doubtful & (suspects < 2 * np.nanmin(others, initial=0)))
    if (top := np.fmax.reduce(values, initial=0)) in HIGH_CODES:
        rest = values[values < top]
        if len(rest) > 2 and 0 < _FAR_ABOVE * rest.max() < top:
            codes |= values == top
    return codes | np.isin(values, list(declared)) if declared else codes
