"""GeoTIFF files. They need the ``raster`` extra."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyproj

from ...errors import InputError
from ..sources import Database, Source, Upload, as_source, source_files


@dataclass(frozen=True, eq=False)
class Raster:
    """A GeoTIFF, held as its file's bytes. Cells are unpacked only where points fall."""

    file: Upload
    crs: pyproj.CRS | None
    width: int
    height: int
    bands: int
    attrs: dict[str, list[str]]

    def __str__(self) -> str:
        system = "no coordinate system" if self.crs is None else self.crs.name
        bands = "1 band" if self.bands == 1 else f"{self.bands} bands"
        return f"A raster of {self.width:,} × {self.height:,} cells and {bands}, in {system}."


def read_raster(source: Source) -> Raster:
    """Read a GeoTIFF from a path or an upload. Only the file itself is read, never one beside it."""
    files = [] if isinstance(as_source(source), Database) else source_files(source)
    if len(files) != 1:
        raise InputError("A raster is one GeoTIFF file. Give its path, or upload it alone.")
    file = Upload(files[0].name, files[0].read())
    if not file.content:
        raise InputError(f"{file.name!r} is empty. Export it again as a GeoTIFF.")
    paths = [str(Path(source).expanduser().resolve())] if isinstance(source, str | os.PathLike) else []
    with opened(file) as image:
        if image.transform.is_identity or image.transform.is_degenerate:
            raise InputError(f"{file.name!r} does not say where it lies. Export it from a GIS as a GeoTIFF.")
        crs = pyproj.CRS.from_wkt(image.crs.to_wkt()) if image.crs else None
        return Raster(file, crs, image.width, image.height, image.count, {"sources": paths})


@contextmanager
def opened(file: Upload) -> Iterator[Any]:
    """The file as a rasterio dataset. Other drivers, such as VRT, could read further files and URLs."""
    try:
        import rasterio
    except ImportError:
        raise InputError("GeoTIFF files need rasterio. Install it with: pip install rasterio") from None
    try:
        with (
            rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"),
            rasterio.MemoryFile(file.content) as memory,
        ):
            with warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning):
                image = memory.open(driver="GTiff")
            with image:
                yield image
    except rasterio.errors.RasterioError:
        raise InputError(f"{file.name!r} is not a whole GeoTIFF. Export it again in that format.") from None
