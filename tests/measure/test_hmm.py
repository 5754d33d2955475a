import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import gammaln
from scipy.stats import betabinom

from frus_threats.measure.forecasts import forecast
from frus_threats.measure.hmm import CountHMM, _loss, best, fit_each_size
from frus_threats.measure.regimes import Weeks


@pytest.fixture(scope="module")
def planted(plant):
    weeks, counts, states = plant(np.random.default_rng(1), [0.05, 0.14], 400, 3)
    return weeks, counts, states, best(fit_each_size(weeks, counts))


@pytest.mark.parametrize("shares", [[0.08], [0.05, 0.14], [0.03, 0.09, 0.22]])
def test_planted_states_are_recovered_in_number_and_order(plant, shares):
    weeks, counts, states = plant(np.random.default_rng(2), shares, 600, 3)
    model = best(fit_each_size(weeks, counts))
    realised = np.bincount(states, counts[:, 0]) / np.bincount(states, counts[:, 1])
    assert model.shares == pytest.approx(realised, rel=0.15)
    assert np.mean(model.smooth(weeks, counts).argmax(axis=1) == states) > 0.88


def test_a_second_fit_is_the_same(planted):
    weeks, counts, _, model = planted
    assert np.array_equal(best(fit_each_size(weeks, counts)).smooth(weeks, counts), model.smooth(weeks, counts))


def test_a_week_weighs_by_its_documents_so_that_one_long_memo_makes_no_crisis(planted):
    def crisis(week):
        calm = [[10, 200, 0.2]] * 6
        return planted[3].smooth(np.arange(13), np.array([*calm, week, *calm]))[6, 1]

    many_memos, one_long_memo, thin, empty = map(crisis, ([300, 1000, 0.02], [300, 1000, 1], [3, 10, 1], [0, 0, 0]))
    assert many_memos > 0.9 and 0.2 > one_long_memo > thin > empty


def test_counts_are_beta_binomial_and_an_empty_week_weighs_nothing():
    model = CountHMM(np.array([0.1, 0.3]))
    week, document = model.correlations
    precision = 1 / (week + (1 - week) * document * 0.5) - 1
    expected = betabinom.logpmf(7, 40, model.shares * precision, (1 - model.shares) * precision)
    found = model._compute_log_likelihood(np.array([[7, 40, 0.5], [0, 0, 0]]))
    assert found[0] + gammaln(41) - gammaln(8) - gammaln(34) == pytest.approx(expected)
    assert not found[1].any()


def test_the_gradient_is_that_of_the_loss(planted):
    weeks, counts, _, model = planted
    posteriors, logits = model.smooth(weeks, counts), np.array([-3.5, -1, -4, -2])
    numeric = approx_fprime(logits, lambda at: _loss(at, counts, posteriors)[0], 1e-6)
    assert _loss(logits, counts, posteriors)[1] == pytest.approx(numeric, rel=1e-3)


def test_filtered_probabilities_are_the_smoothed_ones_of_the_past_alone(planted):
    weeks, counts, _, model = planted
    filtered = model.filter(weeks, counts)[1]
    for last in (0, 17, 150):
        assert filtered[last] == pytest.approx(model.smooth(weeks[: last + 1], counts[: last + 1])[-1])


def test_a_stray_date_centuries_off_changes_nothing(planted):
    weeks, counts, _, model = planted
    with_stray = model.smooth(np.array([-50_000, *weeks]), np.vstack([[3, 10, 1], counts]))
    assert with_stray[1:] == pytest.approx(model.smooth(weeks, counts))


@pytest.mark.parametrize("flagged", [0, 30])
def test_a_construct_that_is_never_or_always_flagged_has_one_state(flagged):
    model = best(fit_each_size(np.arange(40), np.tile([flagged, 30, 0.5], (40, 1))))
    assert model.shares == pytest.approx([flagged / 30], abs=0.02)


def test_forecasts_see_no_later_week_and_beat_the_last_period(planted):
    weeks, counts, *_ = planted
    changed = counts.copy()
    changed[100:, 0] = changed[100:, 1]
    rows, other_future = forecast(Weeks(weeks, weeks, counts)), forecast(Weeks(weeks[:140], weeks[:140], changed[:140]))
    until_the_change = [row["forecast"] for row in rows if row["period"] <= weeks[100]]
    assert until_the_change == [row["forecast"] for row in other_future[: len(until_the_change)]]
    assert all(row["fitted_before"] <= row["period"] for row in rows)

    def error(rule):
        return sum(row["sentences"] * (row[rule] - row["observed"]) ** 2 for row in rows)

    assert error("forecast") < min(error("last_period"), error("earlier_mean"))
