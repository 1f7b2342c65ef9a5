import multiprocessing
import os
import signal
import socket
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import pytest

import regiondisc as rd
from regiondisc.core.parallel import Progress, run_tasks
from tests.planting import planted

POINTS, _ = planted(1200)
MEASURE = rd.Colocation(list("abcd"))
GRID = {"th": [1, 1.5, 2], "beta": [1, 1.2]}


def start(workers):
    distributed = pytest.importorskip("distributed")
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )


@pytest.fixture(scope="module")
def local():
    with start(2) as local:
        yield local


@pytest.fixture
def cluster(local):
    with rd.Cluster(local.scheduler_address, timeout=60) as cluster:
        yield cluster


def outcomes(executor):
    result = rd.discover(POINTS, MEASURE, alpha=0.9, permutations=99, executor=executor)
    return [
        result.regions,
        rd.sweep(POINTS, rd.Settings(MEASURE, permutations=19), GRID, executor=executor).cells,
        rd.stability(result, subsamples=2, executor=executor).regions.to_frame(),
        rd.explore(POINTS, permutations=39, executor=executor),
    ]


def assert_same(one, other):
    for first, second in zip(one, other, strict=True):
        assert len(first)
        pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_cluster_gives_what_threads_give(cluster):
    assert_same(outcomes(cluster), outcomes(None))


def test_a_process_pool_gives_what_threads_give():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert_same(outcomes(pool), outcomes(None))


def test_a_users_own_measure_travels_to_the_workers(cluster):
    class Excess(rd.Measure):
        def tally(self, points):
            return rd.Tally([rd.numbers(points, "a")], [0.3])

        @staticmethod
        def score(sums, params):
            return sums[1] / sums[0] - params[0]

    def both(executor):
        settings, grid = rd.Settings(Excess(), alpha=0.9, permutations=39), {"beta": [1, 1.2], "seed": [0, 1]}
        return rd.Study(POINTS).run(settings, executor=executor).regions, rd.sweep(
            POINTS, settings, grid, executor=executor
        ).cells

    assert_same(both(cluster), both(None))


def test_shared_data_is_sent_once(cluster):
    sent = []

    class Counted:
        def __reduce__(self):
            sent.append(1)
            return np.arange, (5,)

    answers = run_tasks(lambda shared, item, check: shared[item], Counted(), range(5), cluster, Progress())
    assert dict(answers) == {each: each for each in range(5)} and len(sent) == 1


@pytest.mark.parametrize("victims", [1, 2])
def test_the_result_stands_when_workers_die_midway(local, cluster, victims):
    """With both gone, no worker holds the data any more, and their replacements get it from the scheduler."""
    with local.get_client() as client:
        client.wait_for_workers(2, 120)
        alive = list(client.run(os.getpid).values())[:victims]

    def progress(fraction, stage):
        while fraction > 0.1 and fraction < 0.9 and alive:
            os.kill(alive.pop(), signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)

    findings = rd.explore(POINTS, permutations=199, executor=cluster, progress=progress)
    assert not alive
    assert_same([findings], [rd.explore(POINTS, permutations=199)])


def test_cancelling_and_errors_leave_the_cluster_usable(cluster):
    with pytest.raises(rd.Cancelled):
        rd.sweep(POINTS, MEASURE, executor=cluster, progress=lambda fraction, stage: fraction == 0)
    with pytest.raises(rd.InputError, match="no column 'z'"):
        rd.sweep(POINTS, rd.Hotspot("z"), executor=cluster)
    assert cluster.submit(abs, -2).result() == 2


def test_a_missing_scheduler_worker_or_package_is_named(monkeypatch):
    with start(0) as idle, pytest.raises(rd.InputError, match="has no workers"):
        rd.Cluster(idle.scheduler_address, timeout=2)
    with socket.socket() as deaf, pytest.raises(rd.InputError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        rd.Cluster(f"tcp://127.0.0.1:{deaf.getsockname()[1]}", timeout=0.5)
    with pytest.raises(rd.InputError, match="must be some text"):
        rd.Cluster("")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(rd.InputError, match="needs Dask"):
        rd.Cluster(idle.scheduler_address)
