"""A small survey with arsenic raised in the west, as a file and as a project."""

import numpy as np
import pandas as pd

import regiondisc as rd
from regiondisc.layers.layer import from_source

SETTINGS = rd.Settings(rd.Hotspot(rd.above("As", 10)), beta=1.1, permutations=19)


def table(count=300):
    rng = np.random.default_rng(0)
    lon, lat = rng.random((2, count)).round(4)
    arsenic = np.where(lon < 0.3, 50, 1) + rng.random(count).round(2)
    return pd.DataFrame(
        {"lon": 10 + lon, "lat": 50 + lat, "As": arsenic, "depth": rng.integers(5, 99, count)}
    )


def upload(name="wells.csv", count=300):
    return rd.Upload(name, table(count).to_csv(index=False).encode())


def add(project, name="wells.csv", count=300):
    file = upload(name, count)
    return project.add_layer(from_source(file), [file])


def search(project, name="wells", settings=SETTINGS):
    project.set_settings(name, settings)
    return project.record(name, rd.Study(project.layers[name].data).run(settings))
