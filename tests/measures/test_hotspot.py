import numpy as np
import pytest

import regiondisc as rd
from tests.planting import table


@pytest.fixture(scope="module")
def worked():
    sizes, counts = [50, 200, 200, 350, 200], [20, 40, 10, 30, 100]
    holds = np.concatenate([np.arange(size) < count for size, count in zip(sizes, counts, strict=True)])
    values = np.where(holds, 60 + np.arange(1000) % 7, 1)
    return table(np.random.default_rng(0).random((1000, 2)), c=holds, As=values), np.repeat(range(5), sizes)


def test_the_worked_example(worked):
    result = rd.evaluate(worked[0], rd.Hotspot("c"), worked[1], beta=1.1)
    regions = result.regions.sort_index()
    assert regions["interestingness"].tolist() == pytest.approx([1 / 7, 0, 1 / 2, 1 / 7, 2 / 7], abs=1e-12)
    assert regions["kind"].tolist() == ["hot", "neither", "cold", "cold", "hot"]
    assert (round(result.fitness, 4), round(result.normalised_fitness, 6)) == (367.3135, 0.184093)


def test_a_cold_spot_states_its_exceptions(worked):
    sentence = rd.evaluate(worked[0], rd.Hotspot(rd.above("As", 50)), worked[1]).sentence(2)
    assert "10 of these 200" in sentence and "exceptions, with As up to 66" in sentence


def test_an_unrewarded_hot_spot_is_still_called_hot(worked):
    regions = rd.evaluate(worked[0], rd.Hotspot("c", r_hot=0), worked[1]).regions
    assert regions.loc[4, ["kind", "reward"]].tolist() == ["hot", 0]


def test_it_says_when_no_hot_spot_can_exist(worked):
    with pytest.warns(rd.Notice, match="No hot spot can exist"):
        regions = rd.evaluate(worked[0], rd.Hotspot("c", gamma2=5), worked[1]).regions
    assert "hot" not in set(regions["kind"])


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        (rd.Hotspot(rd.above("As", 99)), "'As > 99' holds nowhere"),
        (rd.Hotspot(rd.above("As", 0)), "'As > 0' holds everywhere"),
        (rd.Hotspot("c", r_hot=0, r_cold=0), "both 0"),
    ],
)
def test_a_question_without_an_answer_is_refused(worked, measure, message):
    with pytest.raises(rd.InputError, match=message):
        rd.discover(worked[0], measure)
