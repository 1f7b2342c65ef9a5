"""Small layers for the tests of steps."""

import geopandas as gpd
import numpy as np
import pandas as pd


def points(xy, crs=4326, units=None, **columns):
    layer = gpd.GeoDataFrame(columns, geometry=gpd.points_from_xy(*np.array(xy, float).T), crs=crs)
    layer.attrs["units"] = units or {}
    return layer


def shapes(geometry, crs=4326, **columns):
    return gpd.GeoDataFrame(columns, geometry=list(geometry), crs=crs)


def lab(name, texts):
    """The two columns that stand for space-separated values such as "3 <5 >100 nan"."""
    texts = texts.split()
    marks = [text[0] if text[0] in "<>" else None for text in texts]
    return {name: [float(text.lstrip("<>")) for text in texts], f"{name}_qualifier": marks}


def written(table, name):
    """The reverse of `lab`."""
    marks = table.get(f"{name}_qualifier", [None] * len(table))
    pairs = zip(marks, table[name], strict=True)
    return " ".join(f"{'' if pd.isna(mark) else mark}{value:g}" for mark, value in pairs)


def on_globe(rng, count):
    return np.column_stack([rng.uniform(-180, 180, count), np.degrees(np.arcsin(rng.uniform(-1, 1, count)))])


def geotiff(path, cells, transform, crs="EPSG:4326", **profile):
    import rasterio

    count, height, width = cells.shape
    with rasterio.open(
        path, "w", "GTiff", width, height, count, crs, transform, cells.dtype, **profile
    ) as image:
        image.write(cells)
    return path
