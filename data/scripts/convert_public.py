"""Convert the public samples from the packages that publish them. data/README.md gives the commands."""

import sys
import zlib
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import rdata

DATA = Path(__file__).parents[1]
R_LIBRARY = "usr/lib/R/site-library"
ELEMENTS = "As Co Cr Cu Ni Pb Zn Sr La Th Al Ba Bi Ca Cd Fe K Mg Mn Na P S V"
VOLCANO_TYPES = {
    "Stratovolcano": "Stratovolcano|Complex|Compound",
    "Shield": "Shield",
    "Caldera": "Caldera",
    "Volcanic field": "Volcanic field",
    "Fissure vent": "Fissure|Crater rows",
    "Lava dome": "Lava dome",
    "Cone or crater": "Pyroclastic cone|Lava cone|Cone|Tuff|Maar|Explosion crater",
}


def r_object(package: Path, name: str) -> Any:
    """One object of an R package's lazy-load database: a length, then a zlib stream."""
    start, length = rdata.read_rds(package / "data/Rdata.rdx")["variables"][name]
    packed = (package / "data/Rdata.rdb").read_bytes()[start + 4 : start + length]
    return rdata.conversion.convert(rdata.parser.parse_data(zlib.decompress(packed), extension=".rds"))


def kola(unpacked: Path) -> pd.DataFrame:
    """The source blanks values under the detection limit; the smallest reported value stands for it."""
    source = r_object(unpacked / R_LIBRARY / "VIM", "chorizonDL")
    table = pd.DataFrame({"site_id": source["*ID"], "easting": source["XCOO"], "northing": source["YCOO"]})
    for name in ELEMENTS.split():
        below = source[name].isna()
        table[name] = source[name].fillna(source[name].min())
        if below.any():
            table[f"{name}_qualifier"] = below.map({True: "<", False: ""})
    country = source["*COUN"].map({1: "Finland", 2: "Norway", 3: "Russia"})
    return table.assign(pH=source["pH"], elevation=source["ELEV"], country=country)


def volcanoes(unpacked: Path) -> pd.DataFrame:
    source = pd.read_excel(unpacked / "gvp/resources/gvp_202507041754.xlsx", engine="calamine")
    written = source["primary_volcano_type"]
    setting = source["tectonic_setting"].str.split(" / ").str[0]
    rock = source["dominant_rock_type"].str.split(" / ").str[0]
    return source[["volcano_number", "longitude", "latitude"]].assign(
        name=source["volcano_name"],
        country=source["country"],
        type=written.case_when([(written.str.match(start), name) for name, start in VOLCANO_TYPES.items()]),
        rock=rock.mask(rock == "No Data (checked)"),
        setting=setting.mask(setting == "Unknown"),
        elevation=source["elevation_m"],
        eruption_observed=source["activity_evidence"] == "Eruption Observed",
    )


def earthquakes(unpacked: Path) -> pd.DataFrame:
    source = gpd.read_file(unpacked / "package/data/earthquakes.json")
    return pd.DataFrame(
        {
            "longitude": source.geometry.x.round(4),
            "latitude": source.geometry.y.round(4),
            "depth": source.geometry.z,
            "magnitude": source["mag"],
            "type": source["type"],
            "time": pd.to_datetime(source["time"] // 1000, unit="s"),
            "place": source["place"],
        }
    )


def counties(unpacked: Path) -> pd.DataFrame:
    source = r_object(unpacked / R_LIBRARY / "spData", "elect80")
    centres = gpd.points_from_xy(*source.coords.to_numpy().T, crs="EPSG:4267").to_crs("EPSG:4326")
    return pd.DataFrame(
        {
            "fips": source.data["FIPS"],
            "longitude": centres.x.round(4),
            "latitude": centres.y.round(4),
            "income": (1000 * source.data["pc_income"]).round(),
            "college": (100 * source.data["pc_college"]).round(2),
            "home_ownership": (100 * source.data["pc_homeownership"]).round(2),
            "turnout": (100 * source.data["pc_turnout"]).round(2),
        }
    )


if __name__ == "__main__":
    for convert in (kola, volcanoes, earthquakes, counties):
        convert(Path(sys.argv[1])).to_csv(DATA / f"{convert.__name__}.csv", index=False, float_format="%.10g")
