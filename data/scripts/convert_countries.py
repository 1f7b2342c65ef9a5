"""Convert Natural Earth's countries from TopoJSON to a small GeoJSON. data/README.md gives the commands."""

import json
import sys
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely
import shapely.affinity

TOLERANCE = 0.04  # degrees


def unwrapped(ring: shapely.LinearRing) -> np.ndarray:
    """A ring without jumps at the antimeridian. Antarctica's goes once round, and is closed at the pole."""
    xy = shapely.get_coordinates(ring)
    xy[:, 0] = np.unwrap(xy[:, 0], period=360)
    return xy if abs(xy[0, 0] - xy[-1, 0]) < 180 else np.vstack([xy, (xy[-1, 0], -90), (xy[0, 0], -90)])


def outline(country: shapely.Geometry) -> dict:
    """One country's polygons, cut at the antimeridian, with few corners and two decimals."""
    parts = []
    for polygon in shapely.get_parts(country):
        rings = [shapely.Polygon(unwrapped(ring)) for ring in shapely.get_rings(polygon)]
        shell, *holes = sorted(shapely.make_valid(rings, method="structure"), key=lambda each: -each.area)
        parts.append(shell.difference(shapely.union_all(holes)))
    whole = shapely.union_all(parts)
    turns = [shapely.affinity.translate(whole, turn) for turn in (-360, 0, 360)]
    cut = shapely.union_all(shapely.intersection(turns, shapely.box(-180, -90, 180, 90))).simplify(TOLERANCE)
    return shapely.geometry.mapping(shapely.transform(cut, lambda xy: xy.round(2)))


if __name__ == "__main__":
    world = gpd.read_file(Path(sys.argv[1], "package/countries-50m.json"), layer="countries")
    features = [
        {"type": "Feature", "properties": {"name": name}, "geometry": outline(country)}
        for name, country in zip(world["name"], world.geometry, strict=True)
    ]
    (Path(__file__).parents[1] / "countries.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features}, separators=(",", ":"))
    )
