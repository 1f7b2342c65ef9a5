import numpy as np
import pytest
from pyproj import Transformer

from regiondisc.layers.parsing.degrees import parse_angle
from tests.layers.files import as_csv, asked, notices, read, refusal, untidy, values, xy


@pytest.mark.parametrize(
    "header",
    [
        "lon,lat",
        "LONG_DEG,LAT_DEG",
        "VL_LONGITUDE,VL_LATITUDE",
        "decimalLongitude,decimalLatitude",
        "Longitude (°E),Latitude (°N)",
        "ActivityLocation/LongitudeMeasure,ActivityLocation/LatitudeMeasure",
        "Elongitude,Nlatitude",
        "lng,lat",
        "X_LONG,Y_LAT",
        "LONGDD,LATDD",
        "Longitud,Latitud",
        "Länge,Breite",
    ],
)
def test_names_of_degrees(header):
    loaded = read(f"lat_error,long_name,{header},plateau\n1,a,10.5,50.5,3\n")
    assert xy(loaded) == [[10.5, 50.5]] and loaded.data.crs == "EPSG:4326"
    assert loaded.data.attrs["coordinates"] == header.split(",")


@pytest.mark.parametrize(
    "header",
    [
        "x,y",
        "Easting,Northing",
        "XCOO,YCOO",
        "UTM_E,UTM_N",
        "POINT_X,POINT_Y",
        "X (m),Y (m)",
        "E,N",
        "coords.x1,coords.x2",
    ],
)
def test_names_on_a_plane_are_not_taken_for_degrees(header):
    loaded = read(f"Y_ppm,{header},Y\n7,10.5,50.5,8\n")
    assert xy(loaded) == [[10.5, 50.5]] and loaded.data.crs is None and "plain plane" in notices(loaded)


@pytest.mark.parametrize(
    ("text", "degrees"),
    [
        *(
            (text, 41.51)
            for text in ("41° 30' 36''", "41°30′36″N", "41:30:36", "41 30 36", "N41 30.6", "41d30m36s")
        ),
        *(
            (text, -41.51)
            for text in ("41º30’36”S", "-41°30'36\"", "41.51 W", "41,51°S", "−41.51", "41-30-36 W")
        ),
        ("-0° 30'", -0.5),
        *((text, np.nan) for text in ("41° 75'", "41.5 30", "about 41", "45°30'O", "<41", "")),
    ],
)
def test_angles(text, degrees):
    assert parse_angle(text) == pytest.approx(degrees, nan_ok=True)


@pytest.mark.parametrize(
    "text",
    [
        "lon,lat\n10°30'W,50°15'S\n",
        "a,x,y\n1,10°30'W,50°15'S\n",
        "lat_deg,lat_min,lat_sec,NS,lon_deg,lon_min,lon_sec,EW\n50,15,0,S,10,29,60,W\n",
        "Latitude degrees,Latitude minutes,Longitude degrees,Longitude minutes\n-50,15,-10,30\n",
        "LAT_DMS,LON_DMS\n-501500,-103000\n",
        "Latitude (°S),Longitude (°W)\n50.25,10.5\n",
        "lon,lat\n349.5,-50.25\n",
        'id,Location\n1,"(-50.25, -10.5)"\n',
        "id,WKT\n1,POINT (-10.5 -50.25)\n",
        "id;geom\n1;010100000000000000000025C000000000002049C0\n",
    ],
)
def test_other_ways_to_write_a_place(text):
    assert xy(read(text)) == [[-10.5, -50.25]]


def test_wkt_with_its_system_and_long_polygons():
    ring = ", ".join(f"{np.cos(a) * 1000} {np.sin(a) * 1000}" for a in [*np.linspace(0, 6.28, 9000), 0])
    data = read(f'id,geometry\n1,"SRID=32635;POLYGON (({ring}))"\n', shape="features").data
    assert data.crs == "EPSG:32635" and data.area[0] == pytest.approx(np.pi * 1e6, rel=1e-4)


def test_the_fullest_pair_wins_and_a_named_system_picks_its_own():
    assert len(read("Nlat,Elong,latitude,longitude\n1,2,1°0',2°0'\n,,3°0',4°0'\n").data) == 2
    both = "x,y,lon,lat\n500000,7000000,27,63.1\n"
    assert xy(read(both)) == [[27, 63.1]] and xy(read(both, crs=32635)) == [[500000, 7000000]]
    assert "hold degrees" in refusal("lon,lat\n27,63.1\n", crs=32635)
    assert "out of range" in refusal("x,y\n500000,7000000\n", crs=4326)


def test_metres_under_the_names_of_degrees():
    loaded = read("lon,lat\n500070,7000080\n500170,7000180\n")
    assert xy(loaded)[0] == [500070, 7000080] and loaded.data.crs is None


def test_nitrogen_is_not_a_northing():
    assert xy(read("N,E,Easting,Northing\n1,2,500000,600000\n")) == [[500000, 600000]]


def test_switches():
    assert xy(read("lon,lat\n10,50\n", swap_axes=True)) == [[50, 10]]
    assert xy(read("lon,lat\n100,40\n", positive_west=True)) == [[-100, 40]]
    loaded = read("lon,lat\n23,89\n24,91\n22,92\n")
    assert xy(loaded)[0] == [89, 23] and "swapped" in notices(loaded)
    assert len(read("lon,lat\n23,89\n24,91\n22,92\n", swap_axes=False).data) == 1


def test_rows_that_are_nowhere_are_set_aside_with_their_reason():
    loaded = read(
        "id,lon,lat\na,100,20\nb,,20\nc,-9999,-9999\nd,0,0\ne,100,95\nf,unknown,20\ng,101,21\nh,0,21\n"
    )
    assert values(loaded.data["id"]) == ["a", "g", "h"] and list(loaded.data.index) == [0, 1, 2]
    assert values(loaded.set_aside["id"]) == list("bcdef") and values(loaded.set_aside["lon"])[4] == "unknown"
    reasons = ["blank", "-9999", "(0, 0)", "out of range", "unreadable"]
    assert all(word in reason for word, reason in zip(reasons, loaded.set_aside["reason"], strict=True))


def test_zero_is_kept_where_it_belongs():
    grid = "".join(f"{x},{y}\n" for x in range(-10, 11, 5) for y in range(-10, 11, 5))
    assert len(read("lon,lat\n" + grid).data) == len(read("x,y\n" + grid).data) == 25
    assert len(read("x,y\n0,0\n1,2\n3,1\n").data) == 3 and len(read("x,y\n0,0\n1,0\n").data) == 2
    assert len(read("x,y\n0,0\n500000,7000000\n500100,7000100\n").data) == 2
    assert len(read("lon,lat\n0,0\n90,23\n", keep_zero=True).data) == 2


def test_several_utm_zones_do_not_lie_over_each_other():
    loaded = read("utm_zone,easting,northing\n34W,500000,7500000\n35W,500000,7500000\n")
    latitude = Transformer.from_crs(32635, 4326).transform(500000, 7500000)[0]
    np.testing.assert_allclose(xy(loaded), [[21, latitude], [27, latitude]], atol=1e-6)
    assert read("EPSG,x,y\n32635,500000,7500000\n").data.crs == "EPSG:32635"


def test_named_columns():
    assert xy(read("a,b\n1,2\n", x="b", y="a")) == [[2, 1]]
    assert "Did you mean 'longitude'" in refusal("longitude,lat\n1,2\n", x="longitud", y="lat")
    assert "no known coordinate system" in refusal("x,y\n1,2\n", crs="EPSG:1")


@pytest.mark.parametrize(
    "header",
    [
        *("Xlocation,Ylocation", "XCOLLAR,YCOLLAR", "collarx,collary", "MGA_E,MGA_N", "AMGEAST,AMGNORTH"),
        *("LOCATIONX,LOCATIONY", "Orig_East,Orig_North", "Boylam,Enlem", "Bujur,Lintang", "경도,위도"),
        *(
            "Długość geograficzna,Szerokość geograficzna",
            "Zeměpisná délka,Zeměpisná šířka",
            "站点经度,站点纬度",
        ),
        *("Lengtegraad,Breedtegraad", "Долгота,Широта", "خط الطول,خط العرض", "Kinh độ,Vĩ độ", "देशांतर,अक्षांश"),
    ],
)
def test_names_of_collars_and_of_other_languages(header):
    x, y = header.split(",")
    assert xy(read(f"v,{y},{x}\n1,50.5,10.5\n")) == [[10.5, 50.5]]


@pytest.mark.parametrize(
    ("name", "count", "box"),
    [
        ("zone_column.csv", 40, (127.02, -30.636, 136.778, -28.019)),
        ("id_lat_lon.geo", 45, (-80.996, 33.005, -80.021, 33.967)),
        ("north_west_dms.xlsx", 12, (-74.822, 3.136, -74.272, 3.870)),
        ("gslib_xlocation.dat", 30, (13, 3, 192, 192)),
        ("gslib_mixed_blanks.dat", 30, (13, 3, 192, 192)),
        ("pangaea_events.tab", 20, (27.106, 38.092, 30.852, 40.690)),
        *(
            (name, 20, (27.106, 37.023, 30.852, 40.690))
            for name in ("geojson_cells.csv", "darwin_core.zip", "quakeml.xml", "stations.nc")
        ),
    ],
)
def test_untidy_files_give_their_places(name, count, box):
    loaded = untidy(name)
    assert len(loaded.data) == count and not loaded.report.set_aside
    np.testing.assert_allclose(loaded.data.total_bounds, box, atol=6e-4)


def scattered(x, y, spread=1, digits=4):
    return (np.random.default_rng(0).random((15, 2)) * spread + (x, y)).round(digits)


@pytest.mark.parametrize("header", [[], [["Nr.", "eins", "zwei", "drei"]]])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("places", [scattered(135, -25), scattered(400_000, 6_500_000, 9000, 0)])
def test_where_names_say_nothing_the_values_do(header, order, places):
    rows = [[700 + 3 * i, *place[::order], i % 4] for i, place in enumerate(places)]
    assert xy(read(as_csv(header + rows))) == places.tolist()


def test_degrees_that_fit_both_orders_are_asked_about():
    text = as_csv([f"s{i}", *place] for i, place in enumerate(scattered(10, 50)))
    assert asked(text) == ["x", "y"] and len(read(text, x="column_2", y="column_3").data) == 15
    assert xy(read("a,b,c\ns,50°15'S,10°30'W\n")) == [[-10.5, -50.25]]
    assert asked(as_csv([["Cu", "Zn"], *scattered(135, 25)])) == ["x", "y"]


def test_placeholders_beside_the_origin():
    assert len(untidy("zero_with_neighbour.csv").data) == 50
    assert len(read("lon,lat\n0,0\n0,0\n0.3,0.2\n-60,-7\n-61,-8\n-62,-9\n").set_aside) == 2
    assert len(read("lon,lat\n0.0001,0.0001\n90,23\n91,24\n").data) == 2
    assert len(read("x,y\n1,1\n0,0\n500000,7000000\n500100,7000100\n").data) == 2
    assert len(read(as_csv([["lon", "lat"], *scattered(-0.1, -0.1, 0.3)])).data) == 15


def test_blank_station_cells_repeat_the_row_above_only_in_odv_or_when_told():
    data = untidy("odv_compact.txt").data
    assert values(data["Station"]) == np.repeat(range(1, 6), 4).tolist() and data.geometry.nunique() == 5
    text = "site,lon,lat,depth,v\nA,1.5,2.5,0,7\n,,,1,\n,,,2,9\nB,,,0,3\n,,,1,4\n"
    loaded = read(text)
    assert loaded.report.alerts[0].startswith("Only 1 of 5 rows") and loaded.report.asks == ["fill_down"]
    data = read(text, fill_down=True).data
    assert values(data["site"]) == ["A"] * 3 and values(data["v"]) == [7, None, 9]


@pytest.mark.parametrize(
    "text",
    [
        "Sitio,Latitud,,,Longitud,,\n,G,M,S,G,M,S\na,-50,15,0,-10,30,0\n",
        "Site,Latitude,,Longitude,\n,degrees,minutes,degrees,minutes\na,-50,15,-10,30\n",
        "Latitud,Longitud\n50°15'S,10°30'O\n",
        "Sitio,Sur,Oeste\na,50°15',10°30'\n",
    ],
)
def test_angles_under_merged_or_spanish_headers(text):
    assert xy(read(text)) == [[-10.5, -50.25]]


def test_without_a_header_ids_are_told_from_eastings():
    grid = [[500_000 + 25 * i, 7_000_000 + i] for i in range(12)]
    assert xy(read(as_csv([*place, 0.5] for place in grid))) == grid
    assert xy(read(as_csv([7 * i % 12, *place] for i, place in enumerate(grid)))) == grid
    transect = [[10 * i, i % 3] for i in range(12)]
    assert xy(read(as_csv([*place, 0.5] for place in transect))) == transect
    assert xy(read(as_csv([i, *place] for i, place in enumerate(transect * 30)))) == transect * 30
    places = scattered(-120, 45, digits=2)
    assert xy(read(as_csv(places[:, ::-1]))) == places.tolist()
