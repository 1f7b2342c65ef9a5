import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi

from regiondisc.errors import InputError, collect_notices
from regiondisc.layers.steps.outliers import add_outlier_score

NAMES = list("abc")
COVARIANCE = np.full((3, 3), 0.9) + 0.1 * np.eye(3)


def normal(count):
    return np.random.default_rng(0).multivariate_normal(np.zeros(3), COVARIANCE, count)


def scores(values, names=NAMES, **options):
    with collect_notices():
        return add_outlier_score(pd.DataFrame(values, columns=names), names, **options)["outlier_score"]


def test_a_long_normal_table_gets_its_true_mahalanobis_distances():
    logs = normal(8000)
    true = np.sqrt(np.einsum("ij,jk,ik->i", logs, np.linalg.inv(COVARIANCE), logs))
    assert scores(np.exp(logs) * [1e-6, 1, 1e6]).to_numpy() == pytest.approx(true, rel=0.1, abs=0.1)


def test_a_sixth_of_odd_samples_stands_out_though_no_single_value_does():
    values = normal(600)
    values[:100] = [1, -1, 0] + values[:100] / 10
    values[-1, 0] = 1e12
    flagged = scores(values, transform="none") > chi.ppf(0.975, 3)
    assert flagged[:100].all() and flagged[100:].mean() < 0.06


def test_on_log_ratios_dilution_is_ordinary_and_a_gap_gives_no_score():
    parts = np.exp(normal(300))
    diluted = parts * np.where(np.arange(300) < 10, 1e-3, 1)[:, None]
    found = scores(diluted, transform="log_ratios")
    assert found.to_numpy() == pytest.approx(scores(parts, transform="log_ratios").to_numpy())
    assert (scores(diluted)[:10] > 4).all()
    parts[5, 1] = np.nan
    assert np.flatnonzero(scores(parts).isna()).tolist() == [5]


def test_a_repeated_column_adds_nothing():
    values = normal(400)
    twice = scores(np.column_stack([values, 3 * values[:, 0] + 1]), list("abcd"))
    assert twice.to_numpy() == pytest.approx(scores(values).to_numpy(), rel=0.05)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (normal(14), "needs 15"),
        (normal(50) * [1, 1, 0], "values of 'c' are the same"),
        (np.exp(normal(50)[:, :1]) * [1, 2, 3], "same proportion"),
    ],
)
def test_too_little_to_measure_by_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        scores(values, transform="log_ratios")
