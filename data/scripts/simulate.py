"""Make the simulated wells and farms, the zones planted in them, and the worked example."""

import sys
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

CRS = "EPSG:32614"
CORNER = np.array([470_000, 4_370_000])
SIZE_KM = np.array([60, 40])
WELLS = 3000
FARMS_PER_KM2 = {"farmland": 0.8, "elsewhere": 0.06}
POLLUTED_SHARE = {"polluted": 0.7, "elsewhere": 0.12}
ARSENIC_LIMIT = 1.0

TOGETHER = shapely.LineString([(7, 31), (15, 33), (23, 29), (28, 22), (29, 14)]).buffer(3.2, quad_segs=6)
POLLUTED_ONLY = shapely.Point(10, 10).buffer(7, quad_segs=8)
FARMS_ONLY = shapely.Point(48, 27).buffer(7.5, quad_segs=8)
ZONES = {"together": TOGETHER, "polluted only": POLLUTED_ONLY, "farms only": FARMS_ONLY}


def metres(km: np.ndarray) -> np.ndarray:
    return (CORNER + 1000 * km).round()


def wells(rng: np.random.Generator) -> pd.DataFrame:
    """Wells lie evenly. Those in and around the farms-only zone are deep, and none of them is polluted."""
    km = rng.random((WELLS, 2)) * SIZE_KM
    deep = shapely.contains_xy(FARMS_ONLY.buffer(2), km)
    share = np.where(shapely.contains_xy(TOGETHER | POLLUTED_ONLY, km), *POLLUTED_SHARE.values())
    polluted = (rng.random(WELLS) < share) & ~deep
    nitrate = np.where(polluted, 10.1 + rng.lognormal(2, 0.7, WELLS), 0.1 + 9.8 * rng.beta(1.2, 3, WELLS))
    arsenic = rng.lognormal(0.8, 0.9, WELLS).round(1)
    places = gpd.points_from_xy(*metres(km).T, crs=CRS).to_crs("EPSG:4326")
    return pd.DataFrame(
        {
            "well_id": [f"W{number:04}" for number in range(1, WELLS + 1)],
            "longitude": places.x.round(5),
            "latitude": places.y.round(5),
            "polluted": polluted,
            "nitrate": nitrate.round(1),
            "chloride": (rng.lognormal(3, 0.4, WELLS) + 1.5 * nitrate).round(),
            "arsenic": np.maximum(arsenic, ARSENIC_LIMIT),
            "arsenic_qualifier": np.where(arsenic < ARSENIC_LIMIT, "<", ""),
            "depth": (rng.lognormal(3.5, 0.4, WELLS) * np.where(deep, 3, 1)).round(),
        }
    )


def farms(rng: np.random.Generator) -> pd.DataFrame:
    densest, sparsest = FARMS_PER_KM2.values()
    km = rng.random((round(densest * SIZE_KM.prod()), 2)) * SIZE_KM
    km = km[shapely.contains_xy(TOGETHER | FARMS_ONLY, km) | (rng.random(len(km)) < sparsest / densest)]
    easting, northing = metres(km).T
    kind = rng.choice(["crops", "cattle", "poultry"], len(km), p=[0.55, 0.3, 0.15])
    area = rng.lognormal(3.8, 0.6, len(km)).round()
    animals = rng.lognormal(5.3, 0.6, len(km)).round() * (kind != "crops")
    return pd.DataFrame(
        {
            "farm_id": [f"F{number:03}" for number in range(1, len(km) + 1)],
            "easting": easting,
            "northing": northing,
            "kind": kind,
            "area": area,
            "animals": animals,
            "sick": rng.poisson(animals * np.where(shapely.contains_xy(FARMS_ONLY, km), 0.03, 0.01)),
        }
    )


def worked_example() -> pd.DataFrame:
    """Three groups of five, holding A, B and C 5, 3, 3 times; 2, 0, 5 times; and once each."""
    holds = ["ABC", "ABC", "AB", "AC", "A", "AC", "AC", "C", "C", "C", "A", "B", "C", "", ""]
    group = np.array([(0, 0), (-1.1, 0.7), (0.9, 1), (1.2, -0.6), (-0.6, -1.1)])
    x, y = np.concatenate([group + centre for centre in [(2, 7), (10, 7), (6, 2)]]).T
    classes = {name: [name in each for each in holds] for name in "ABC"}
    return pd.DataFrame({"x": x, "y": y, **classes, "region": np.repeat([1, 2, 3], 5)})


def write(folder: Path) -> None:
    rng = np.random.default_rng(1)
    tables = {
        "simulated_wells": wells(rng),
        "simulated_farms": farms(rng),
        "worked_example": worked_example(),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False, float_format="%.10g")
    outlines = gpd.GeoSeries(shapely.transform(list(ZONES.values()), metres), crs=CRS).to_crs("EPSG:4326")
    zones = gpd.GeoDataFrame({"zone": list(ZONES)}, geometry=outlines)
    zones.to_file(folder / "simulated_zones.geojson", RFC7946="YES", COORDINATE_PRECISION=5)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
