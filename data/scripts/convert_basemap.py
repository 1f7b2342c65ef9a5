"""Convert Natural Earth's lines from TopoJSON to one small GeoJSON. data/README.md gives the commands."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np


def arc_numbers(nested: Any) -> Iterator[int]:
    """The arcs that a geometry uses, whichever way it runs along them."""
    if isinstance(nested, int):
        yield nested if nested >= 0 else ~nested
    else:
        for each in nested:
            yield from arc_numbers(each)


def uses(topology: dict[str, Any], name: str) -> Counter[int]:
    """How many of an object's geometries use each arc."""
    geometries = topology["objects"][name]["geometries"]
    return Counter(number for each in geometries for number in set(arc_numbers(each["arcs"])))


def pieces(topology: dict[str, Any], number: int) -> list[list[list[float]]]:
    """An arc in degrees, without the segments that cross or follow the antimeridian or a pole."""
    transform = topology["transform"]
    line = (np.cumsum(topology["arcs"][number], axis=0) * transform["scale"] + transform["translate"]).round(
        2
    )
    on_edge = (abs(line) >= (180, 89.9)).any(axis=1)
    cuts = (abs(np.diff(line[:, 0])) > 180) | (on_edge[1:] & on_edge[:-1])
    return [part.tolist() for part in np.split(line, np.flatnonzero(cuts) + 1) if np.ptp(part, axis=0).any()]


def basemap(topology: dict[str, Any]) -> dict[str, Any]:
    borders = [number for number, count in uses(topology, "countries").items() if count > 1]
    kinds = {"coast": uses(topology, "coastlines"), "border": borders, "lake": uses(topology, "lakes")}
    features = [
        {
            "type": "Feature",
            "properties": {"kind": kind},
            "geometry": {
                "type": "MultiLineString",
                "coordinates": [part for number in sorted(numbers) for part in pieces(topology, number)],
            },
        }
        for kind, numbers in kinds.items()
    ]
    return {"type": "FeatureCollection", "features": features}


if __name__ == "__main__":
    world = json.loads((Path(sys.argv[1]) / "package/dist/world_50m.json").read_text())
    (Path(__file__).parents[1] / "basemap.geojson").write_text(
        json.dumps(basemap(world), separators=(",", ":"))
    )
