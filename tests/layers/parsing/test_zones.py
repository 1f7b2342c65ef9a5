import numpy as np
import pytest
from pyproj import Transformer

from tests.layers.files import as_csv, asked, notices, read, untidy, xy

AUSTRALIA = [(128.5, -29.0, 32752), (133.2, -30.0, 32753), (130.1, -28.5, 32752)]
CALIFORNIA = [(-118.0, 35.0, 32611), (-121.5, 38.0, 32610)]


def table(places, name, cells, **more):
    grid = [Transformer.from_crs(4326, code, always_xy=True).transform(lon, lat) for lon, lat, code in places]
    rows = [[*place, cell, *more.values()] for place, cell in zip(grid, cells, strict=True)]
    return as_csv([["Easting", "Northing", name, *more], *rows])


def assert_at(loaded, places, crs):
    np.testing.assert_allclose(xy(loaded), [place[:2] for place in places], atol=3e-3)
    assert loaded.data.crs == crs


@pytest.mark.parametrize(
    ("name", "cells", "options", "crs"),
    [
        ("Zone", ["52J", "53J", "52 J"], {}, 4326),
        ("Zone", ["52S", "53S", "52S"], {}, 4326),
        ("Fuso", ["52 South", "53 South", "52 South"], {}, 4326),
        ("Zone", [52, 53, 52], {"crs": 28352}, 4283),
        ("MGA_Zone", [52, 53, 52], {}, 4283),
        ("ZONE_GDA2020", [52, 53, 52], {}, 7844),
        ("Grid", ["MGA94_52", "MGA94_53", "MGA94_52"], {}, 4283),
        ("EPSG", [32752, 32753, 32752], {}, 4326),
    ],
)
def test_each_row_lies_in_its_own_zone(name, cells, options, crs):
    assert_at(read(table(AUSTRALIA, name, cells), **options), AUSTRALIA, crs)


def test_zones_without_a_hemisphere_are_asked_about():
    assert asked(table(AUSTRALIA, "Zone", [52, 53, 52])) == ["crs"]
    assert read(table(AUSTRALIA, "Zone", [52, 53, 52]), crs="plane").data.crs is None
    assert_at(read(table(AUSTRALIA, "Zone", [52, 53, 52], Band="J")), AUSTRALIA, 4326)
    assert_at(read(table(AUSTRALIA, "Zone", [52, 53, 52], Datum="GDA94")), AUSTRALIA, 4283)


@pytest.mark.parametrize(
    "cells", [[1, 2, 3], ["A4", "B5", "A4"], ["4C", "5D", "4C"], ["upper", "lower", "upper"]]
)
def test_zones_of_another_kind_are_left_alone(cells):
    assert read(table(AUSTRALIA, "Zone", cells)).data.crs is None


def test_an_s_is_a_band_or_a_hemisphere():
    assert untidy("utm_bands.csv").data.geometry.y.between(32, 42).all()
    text = table(CALIFORNIA, "utm_zone", ["11S", "10S"])
    assert asked(text) == ["crs"]
    assert_at(read(text, crs=26711), CALIFORNIA, 4267)
    assert read(text, crs=32711).data.geometry.y.max() < -50
    assert_at(read(table(CALIFORNIA, "utm_zone", ["11S", "10S"], datum="NAD 27")), CALIFORNIA, 4267)
    assert "plain plane" in notices(read(table(CALIFORNIA[:1], "utm_zone", ["11S"])))


def test_one_zone_names_the_system():
    assert read(table(AUSTRALIA[:1], "Zone", ["52J"])).data.crs == 32752
    assert read(table(CALIFORNIA[:1], "Zone", [11], datum="NAD27")).data.crs == 26711
    assert read(table([(9, 50, 32632)], "Zone", ["32U"])).data.crs == 32632


def test_rows_that_are_already_in_one_system_stay_in_it():
    finland = [(23.0, 62.0, 3067), (28.0, 63.0, 3067)]
    assert read(table(finland, "utm_zone", [34, 35]), crs=3067).data.crs == 3067


def test_the_datum_of_degrees_is_kept():
    assert read("lon,lat,datum\n-100.5,40.5,NAD27\n").data.crs == 4267
    assert "several datums" in notices(read("lon,lat,datum\n-100.5,40.5,NAD27\n-100.6,40.6,NAD83\n"))
    assert read("lon,lat,Datum\n10.5,50.5,31.01.2020\n").data.crs == 4326


@pytest.mark.parametrize(
    ("header", "crs"),
    [("X_MGA94,Y_MGA94", None), ("East_MGA94_Z51,North_MGA94_Z51", 28351), ("UTM33N_E,UTM33N_N", 32633)],
)
def test_a_zone_in_the_names_of_the_coordinates(header, crs):
    assert read(f"{header}\n400000,6500000\n").data.crs == crs
    assert read("# UTM 19S\nx,y\n400000,6500000\n").data.crs == 32719
