"""A project's runs. Each stays tied to the version of the layer that it was made on."""

import functools
import json
import secrets
from dataclasses import dataclass, field

from ..layers.origin import Node, parse
from ..result import Result
from ..settings import Settings
from . import keys
from .store import Store

MOST_RUNS = 50


@dataclass(frozen=True)
class Run:
    """A finished search, without its result, which `Project.result` makes again.

    Attributes
    ----------
    number
        Its number in the project, from 1.
    layer
        The layer's name. If the layer has changed since, the version follows: "wells (version 1)".
    settings
        What was searched for, and how.
    regions, coverage, fitness, seconds
        How many regions it found, their share of the points, their total reward, and how long it took.
    name
        The name that it was given, if any. A named run is kept for good.
    """

    number: int
    layer: str
    settings: Settings
    regions: int
    coverage: float
    fitness: float
    seconds: float
    name: str
    node: Node = field(repr=False)
    key: str = field(repr=False)

    @property
    def title(self) -> str:
        """The name it was given, or its number."""
        return self.name or f"Run {self.number}"


def all_runs(store: Store) -> list[Run]:
    """The runs of the layers that have not been removed, newest first."""
    with store.lock:
        layers = {key: store.get(key) for key in store.matching(keys.LAYER)}
        names = {
            node_of(store.text(f"{key}/versions/{layer['version']}")): layer["name"]
            for key, layer in layers.items()
        }
        runs = []
        for key in _newest_first(store):
            if layer := layers.get(start := keys.start_of(key, keys.LAYER) or ""):
                version = store.get(key)["version"]
                node = node_of(store.text(f"{start}/versions/{version}"))
                earlier = names.get(node, f"{layer['name']} (version {version})")
                name = layer["name"] if version == layer["version"] else earlier
                runs.append(_run(key, store.text(key), name, node))
        return runs


def record(
    store: Store, layer_key: str, version: int, settings: Settings, result: Result, seconds: float
) -> None:
    """Add a run, or move it to the front. Beyond `MOST_RUNS`, the oldest one without a name goes."""
    with store.transaction():
        entries = {key: store.get(key) for key in _newest_first(store)}
        same = (
            key
            for key, entry in entries.items()
            if key.startswith(f"{layer_key}/")
            and entry["version"] == version
            and settings_of(json.dumps(entry["settings"])) == settings
        )
        key = next(same, f"{layer_key}/runs/{secrets.token_hex(4)}")
        earlier = entries.pop(key, {})
        entry = {
            "number": earlier.get(
                "number", 1 + max((each["number"] for each in entries.values()), default=0)
            ),
            "order": 1 + max((each["order"] for each in entries.values()), default=0),
            "version": version,
            "name": earlier.get("name", ""),
            "settings": settings.to_dict(),
            "regions": len(result.regions),
            "coverage": result.coverage,
            "fitness": result.fitness,
            "seconds": earlier.get("seconds", seconds),
        }
        store.set(key, entry, incidental=True)
        unnamed = [key for key, each in entries.items() if not each["name"]]
        if len(entries) >= MOST_RUNS and unnamed:
            store.set(unnamed[-1], None, incidental=True)


@functools.lru_cache(4 * MOST_RUNS)
def settings_of(text: str) -> Settings:
    """The settings in a store's text."""
    return Settings.from_dict(json.loads(text))


@functools.lru_cache(4 * MOST_RUNS)
def node_of(text: str) -> Node:
    """The origin in a store's text."""
    return parse(json.loads(text))


@functools.lru_cache(4 * MOST_RUNS)
def _run(key: str, text: str, layer: str, node: Node) -> Run:
    entry = json.loads(text)
    figures = (
        int(entry["regions"]),
        float(entry["coverage"]),
        float(entry["fitness"]),
        float(entry["seconds"]),
    )
    settings = settings_of(json.dumps(entry["settings"]))
    return Run(int(entry["number"]), layer, settings, *figures, str(entry["name"]), node, key)


def _newest_first(store: Store) -> list[str]:
    return sorted(store.matching(keys.RUN), key=lambda key: -store.get(key)["order"])
