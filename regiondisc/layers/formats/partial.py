"""Downloads that a map server cut short at its limit on features."""

from collections.abc import Mapping
from typing import Any

from ..reading import Reading


def alert_if_partial(fields: Mapping[str, Any], count: int, reading: Reading) -> None:
    """Say so if the collection's own fields, as ArcGIS, WFS or OGC API write them, promise more features."""
    nested = [
        fields,
        *(each for each in map(fields.get, ("properties", "metadata")) if isinstance(each, dict)),
    ]
    totals = [str(fields.get(name)) for name in ("numberMatched", "totalFeatures")]
    total = max((int(each) for each in totals if each.isdecimal()), default=0)
    links = fields["links"] if isinstance(fields.get("links"), list) else []
    goes_on = "next" in fields or any(isinstance(link, dict) and link.get("rel") == "next" for link in links)
    if total > count or (goes_on and not total) or any(each.get("exceededTransferLimit") for each in nested):
        reading.alert(
            f"The download is incomplete: the server cut it short at its limit, after {count:,}"
            f"{f' of {total:,}' if total > count else ''} features. Download the rest, or the whole data set."
        )
