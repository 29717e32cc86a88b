import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcrl.statistics import difference, iqm, iqm_interval, share


def test_the_iqm_ignores_the_best_and_worst_quarters():
    assert iqm(np.array([1000, 1, 2, -1000, 3, 10, -5, 50])) == 4


@given(st.lists(st.integers(-200, 100), min_size=5, max_size=20))
def test_an_interval_holds_the_iqm_and_stays_within_the_seeds(returns):
    value, low, high = iqm_interval(np.array(returns, float))
    assert min(returns) <= low <= value <= high <= max(returns)


def test_an_interval_is_repeatable_and_as_wide_as_theory_says():
    returns = np.random.default_rng(1).normal(size=400)
    estimate = iqm_interval(returns)
    assert estimate == iqm_interval(returns)
    # For normal data the IQM's standard error is about 1.09 times the mean's.
    assert estimate.high - estimate.low == pytest.approx(2 * 1.96 * 1.09 / 400**0.5, rel=0.2)


def test_fewer_than_five_seeds_give_their_mean_and_no_interval():
    np.testing.assert_array_equal(iqm_interval([0, 1, 2, 9]), [3, np.nan, np.nan])
    np.testing.assert_array_equal(share(np.arange(4) < 3), [3, 4, np.nan, np.nan])


@pytest.mark.parametrize(
    ("count", "low", "high"), [(0, 0, 0.1611), (10, 0.2993, 0.7007), (20, 0.8389, 1)]
)
def test_wilsons_interval(count, low, high):
    assert share(np.arange(20) < count) == pytest.approx((count, 20, low, high), abs=1e-4)


@pytest.mark.parametrize(("seeds", "failing"), [(5, 0), (10, 0), (10, 0.3)])
def test_about_95_in_100_intervals_hold_the_truth(seeds, failing):
    rng = np.random.default_rng(0)
    scores = rng.normal(-110, 5, (500, seeds))
    scores[rng.random(scores.shape) < failing] = -200
    truth = iqm(scores.ravel())
    held = [low <= truth <= high for _, low, high in map(iqm_interval, scores)]
    assert 0.91 < np.mean(held) < 0.99
    alike = [
        low <= 0 <= high
        for _, low, high, _ in map(difference, scores[:200], scores[200:400], strict=True)
    ]
    assert 0.93 < np.mean(alike) < 1


def test_a_difference_on_paper():
    a, b = [1, 2, 3, 4, 100], [0, 1, 1, 2, 2, 3]
    found = difference(a, b)
    # Of the 30 pairs, a wins 21 and ties 5.
    assert (found.iqm, found.probability) == pytest.approx((3 - 1.5, 23.5 / 30))
    assert found.low < 0 < found.iqm < found.high
    mirrored = (-found.iqm, -found.high, -found.low, 1 - found.probability)
    assert difference(b[::-1], a) == pytest.approx(mirrored)
    assert difference([-200] * 5, [-200] * 5) == (0, 0, 0, 0.5)
    assert difference(np.arange(10) + 20, range(10)).low > 10


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ([1, 2, 3, 4], "5 or more seeds, not 4"),
        ([], "not 0"),
        ([1, 2, 3, 4, np.nan], "NaN"),
        (np.ones((5, 20)), "one number for each seed"),
        ([[1, 2], [3]], "one number for each seed"),
        (object(), "run.score.seed_returns"),
        (list("12345"), "one number for each seed"),
    ],
)
def test_a_difference_refuses_what_is_not_the_scores_of_five_seeds(bad, cause):
    with pytest.raises((TypeError, ValueError), match=f"^b .*{cause}"):
        difference(range(5), bad)


def test_a_bare_import_is_light_and_still_offers_statistics():
    code = (
        "import sys, mcrl;"
        "print({'torch', 'matplotlib', 'scipy', 'joblib', 'psutil'} & set(sys.modules),"
        "mcrl.statistics.iqm([1, 2, 3]))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set() 2.0"
