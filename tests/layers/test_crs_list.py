import numpy as np
import pytest
from pyproj import Transformer

from regiondisc.layers.countries import countries_at, whereabouts
from regiondisc.layers.crs_list import crs_choices, search_crs
from tests.layers.files import asked, read


def grid(code, lon, lat):
    move = Transformer.from_crs(4326, code, always_xy=True).transform
    return np.column_stack(move(lon + np.linspace(0, 0.2, 5), lat + np.linspace(0.2, 0, 5)))


@pytest.mark.parametrize(
    ("text", "code", "lon", "lat", "country"),
    [
        ("Germany", 25832, 9.5, 51, "Germany"),
        ("germany", 31467, 9.5, 51, "Germany"),
        ("Kenya", 32737, 37, -1.2, "Kenya"),
        ("Kenya", 21037, 37, -1.2, "Kenya"),
        ("Kenya", 4326, 37, -1.2, "Kenya"),
        ("UTM 32", 32632, 9.5, 51, "Germany"),
        ("Ireland", 2157, -8, 53, "Ireland"),
        ("France", 27572, 2.5, 47, "France"),
        ("Australia", 28355, 146, -35, "Australia"),
        ("Nevada", 26911, -117, 39, "United States"),
    ],
)
def test_a_search_finds_the_system_that_the_numbers_are_in(text, code, lon, lat, country):
    found = {match.code: match.lands for match in search_crs(text, grid(code, lon, lat))}
    assert found[f"EPSG:{code}"].startswith(f"in {country}")


def test_the_list_holds_whole_names_and_areas():
    assert "Kenya" in crs_choices()["EPSG:32737"] and "Germany" in crs_choices()["EPSG:25832"]
    assert "UTM 32" in crs_choices()["EPSG:32632"]
    assert search_crs("29901")[0].code == "EPSG:29901" and search_crs("Atlantis", [[1, 2]]) == []


def test_countries():
    cities = {"Kenya": (36.8, -1.3), "Fiji": (178.4, -18.1), "Russia": (-175, 67), "": (-30, -17)}
    cities |= {"Brazil": (-45, -16.5), "Lesotho": (28.2, -29.6), "Antarctica": (0, -85), "Sweden": (20, 67)}
    assert countries_at(np.array(list(cities.values()))).tolist() == list(cities)
    assert whereabouts(read("lon,lat\n10,51\n11,51\n2,47\n").data) == "The places lie in Germany and France."
    assert whereabouts(read("x,y\n10,51\n").data) == ""


def test_a_system_that_does_not_fit_the_numbers_is_questioned():
    text = "x,y\n500000,7000000\n"
    assert "far outside" in read(text, crs=27700).report.alerts[0] and not read(text, crs=32635).report.alerts
    assert asked("x,y\n90000000,7000000\n", crs=32635) == ["crs"]
