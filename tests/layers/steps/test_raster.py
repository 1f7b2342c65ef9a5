import sys

import numpy as np
import pytest

from regiondisc.errors import InputError
from regiondisc.layers.layer import from_source, rebuild
from regiondisc.layers.origin import from_disk
from regiondisc.layers.sources import Upload
from regiondisc.layers.steps import attach_raster, read_raster
from tests.layers.steps.tables import geotiff, points

rasterio = pytest.importorskip("rasterio")


@pytest.mark.parametrize("tiled", [True, False])
@pytest.mark.parametrize("turn", [0, 20])
def test_values_are_those_of_the_cells(tmp_path, tiled, turn):
    rng = np.random.default_rng(0)
    cells = rng.integers(0, 20, (2, 1100, 1300), dtype="int16")
    transform = rasterio.Affine(30, 0, 4e5, 0, -30, 7e6) @ rasterio.Affine.rotation(turn)
    path = geotiff(tmp_path / "height.tif", cells, transform, "EPSG:32635", nodata=0, tiled=tiled)
    with rasterio.open(path, "r+") as image:
        image.scales, image.offsets, image.units = (1, 0.5), (0, 100), ("", "m")
    column, row = rng.integers(-100, 1400, (2, 500))
    layer = points(np.column_stack(transform @ (column + 0.5, row + 0.5)), 32635).to_crs(4326)
    on = (column >= 0) & (column < 1300) & (row >= 0) & (row < 1100)
    raw = np.where(on, cells[1, row % 1100, column % 1300], 0)
    result = attach_raster(layer, path, band=2)
    np.testing.assert_array_equal(result["height"], np.where(raw == 0, np.nan, 100 + raw / 2))
    assert result.attrs["units"] == {"height": "m"}


def test_a_global_raster_from_0_to_360_reaches_both_poles(tmp_path):
    path = geotiff(tmp_path / "a.tif", np.arange(8.0).reshape(1, 2, 4), rasterio.Affine(90, 0, 0, 0, -90, 90))
    layer = points([(10, 10), (-10, 10), (-170, -10), (10, 90), (10, -90)])
    assert list(attach_raster(layer, read_raster(Upload("a.tif", path.read_bytes())))["a"]) == [0, 3, 6, 0, 4]


def test_only_a_whole_geotiff_is_read(tmp_path):
    path = geotiff(tmp_path / "real.tif", np.ones((1, 300, 300)), rasterio.Affine(0.1, 0, 0, 0, -0.1, 30))
    virtual = (
        '<VRTDataset rasterXSize="300" rasterYSize="300"><VRTRasterBand dataType="Float64" band="1">'
        f"<SimpleSource><SourceFilename>{path}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
    )
    for content in (virtual.encode(), b"", b"text", path.read_bytes()[:5000]):
        with pytest.raises(InputError, match="GeoTIFF"):
            attach_raster(points([(15, 1)]), Upload("a.tif", content))
    with pytest.raises(InputError, match="band is 2"):
        attach_raster(points([(1, 1)]), path, 2)
    with pytest.raises(InputError, match="plain plane"):
        attach_raster(points([(1, 1)], None), path)


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_a_picture_without_a_place_is_refused(tmp_path):
    with pytest.raises(InputError, match="where it lies"):
        read_raster(geotiff(tmp_path / "a.tif", np.ones((1, 2, 2)), None, None))


def test_a_missing_rasterio_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(InputError, match="pip install rasterio"):
        read_raster(Upload("a.tif", b"II"))


def test_the_notes_beside_a_raster_give_its_no_data_value_and_scale(tmp_path):
    path = geotiff(
        tmp_path / "dem.tif", np.array([[[-9999, 40]]], "int16"), rasterio.Affine(1, 0, 9, 0, -1, 51)
    )
    notes, layer = tmp_path / "dem.tif.aux.xml", points([[9.5, 50.5], [10.5, 50.5]], 4326)
    band = '<PAMDataset><PAMRasterBand band="1">{}</PAMRasterBand></PAMDataset>'
    before = from_source(path, shape="raster").origin
    notes.write_text(band.format('<Metadata><MDI key="STATISTICS_MEAN">3</MDI></Metadata>'))
    assert from_source(path, shape="raster").origin == before
    notes.write_text(band.format("<NoDataValue>-9999</NoDataValue><Scale>0.5</Scale><Offset>1</Offset>"))
    uploads = [Upload(each.name, each.read_bytes()) for each in (notes, path)]
    for raster in (path, read_raster(uploads), rebuild(before, from_disk()).data):
        np.testing.assert_array_equal(attach_raster(layer, raster)["dem"], [np.nan, 21])
