"""A clean table reads back the same from any layout, and damage to a file is never an internal error."""

import io
import random
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from regiondisc.errors import InputError
from regiondisc.layers.read import Upload, load
from tests.layers.files import as_csv, ods, read, values, wells, workbook, write, written, xlsb, xy, zipped

TITLES = [
    [],
    [["Stream sediments, 2020"], []],
    [["Project", "North"], ["Missing value: -88"], ["Report 17"], []],
]
AXES = [("lon", "lat"), ("Longitude", "Latitude"), ("LONG_DD", "LAT_DD"), ("Долгота", "Широта")]
TIMES = 8
SEPARATED = {"a.csv": ",", "b.csv": ";", "a.tsv": "\t", "a.txt": "|"}
SHEETS = {"a.xlsx": lambda rows: workbook(Notes=[["Read me"]], Data=rows), "a.ods": ods, "a.xlsb": xlsb}


@pytest.mark.parametrize("seed", range(120))
def test_a_laboratory_s_table_reads_back_the_same(seed):
    rng = random.Random(seed)
    count, name, titles = rng.choice([6, 15, 60]), rng.choice([*SEPARATED, *SHEETS]), rng.choice(TITLES)
    prefix = rng.choice(["S", "2.", "00"])
    ids = [f"{prefix}{i}" for i in range(1, count + 1)]
    places = [[round(rng.uniform(-120, -100), 4), round(rng.uniform(30, 45), 4)] for _ in ids]
    oxygen = [round(rng.uniform(-12, -2), 1) for _ in ids]
    lead = [round(rng.uniform(1, 90), 1) for _ in ids]
    below, gaps = set(rng.sample(range(count), count // 3)), {rng.randrange(count)}
    gaps -= below
    has_units, has_limits = rng.random() < 0.5, rng.random() < 0.5
    limit = rng.choice(["<0.5", "< 0.5", "0.5U", -0.5] + ["ND", "n.n.", "<LOD"] * has_limits)
    gap = rng.choice(["", "n/a", -9999, "N.S.", 1e31] + [-88] * (len(titles) > 2))

    header = ["Sample", *rng.choice(AXES), "Pb", "d18O"]
    margins = [["Units", "", "", "mg/kg", "‰"]] * has_units + [
        ["Detection limit", "", "", 0.5, ""]
    ] * has_limits
    cells = [limit if i in below else gap if i in gaps else lead[i] for i in range(count)]
    body = [[ids[i], *places[i], cells[i], oxygen[i]] for i in range(count)]
    order = [0, *rng.sample(range(1, 5), 4)]
    rows = [[row[at] for at in order] for row in [header, *margins, *body]]
    if rng.random() < 0.3:
        rows.insert(len(margins) + 4, [])
    rows = [*titles, *rows, *rng.choice([[], [[], ["Source: the survey's own laboratory"]]])]
    if name == "b.csv":
        rows = [
            [cell if cell in ids else re.sub(r"(?<=\d)\.", ",", str(cell)) for cell in row] for row in rows
        ]
    content = SHEETS[name](rows) if name in SHEETS else as_csv(rows, SEPARATED[name])

    loaded = read(content, name)
    assert values(loaded.data["Sample"]) == ids and xy(loaded) == places
    assert values(loaded.data["d18O"]) == oxygen
    expected = ["<0.5" if i in below else None if i in gaps else f"{lead[i]:g}" for i in range(count)]
    assert written(loaded.data, "Pb") == expected
    assert loaded.data.attrs["units"] == ({"Pb": "mg/kg", "d18O": "‰"} if has_units else {})


def damaged(content, rng):
    content = bytearray(content)
    if rng.random() < 0.15:
        return bytes(content[: rng.randrange(len(content))])
    for _ in range(rng.randint(1, 5)):
        at = rng.randrange(len(content))
        noise = rng.choice([b"", b'"', b",", b"\n", b"\0", b"-", b"<", b"\xff", b"9", b"\t", b" ", b"e"])
        content[at : at + rng.choice([0, 1, 1, 1, 9])] = noise
    return bytes(content)


def survives_damage(parts, rng, times):
    """Damage one of the files, or one member if it is an archive."""
    for _ in range(times):
        name = rng.choice(sorted(parts))
        if parts[name].startswith(b"PK") and rng.random() < 0.8:
            with zipfile.ZipFile(io.BytesIO(parts[name])) as archive:
                members = {each: archive.read(each) for each in archive.namelist()}
            member = rng.choice(sorted(members))
            content = zipped(members | {member: damaged(members[member], rng)})
        else:
            content = damaged(parts[name], rng)
        with suppress(InputError):
            data = load([Upload(*each) for each in (parts | {name: content}).items()]).data
            assert np.isfinite(data.get_coordinates()).all(axis=None)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("untidy/[a-z]*")), ids=lambda path: path.name
)
def test_damage_to_an_untidy_file_gives_data_or_a_message(path):
    survives_damage({path.name: path.read_bytes()}, random.Random(path.name), TIMES)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", ["shp", "fgb", "gml", "mif", "tab", "sqlite", "ods", "xlsb"])
def test_damage_to_another_format_gives_data_or_a_message(suffix, tmp_path):
    path, points = tmp_path / f"a.{suffix}", wells(6).drop(columns="site")
    if path.name in SHEETS:
        table = points.drop(columns="geometry")
        path.write_bytes(SHEETS[path.name]([list(table), *table.to_numpy().tolist()]))
    else:
        write(points, path)
    survives_damage(
        {each.name: each.read_bytes() for each in tmp_path.iterdir()}, random.Random(suffix), TIMES
    )
