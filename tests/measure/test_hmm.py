import numpy as np
import pandas as pd
import pytest
from scipy.optimize import check_grad, minimize

from frus_threats.measure.forecasts import forecast
from frus_threats.measure.hmm import Model, count_weeks, ladder
from frus_threats.measure.regimes import states


def weeks_of(*weeks):
    """Each week is a list of documents, as (expected, sentences)."""
    rows = [
        (np.datetime64("1962-01-01") + np.timedelta64(7 * number, "D"), *document)
        for number, documents in enumerate(weeks)
        for document in documents
    ]
    return count_weeks(pd.DataFrame(rows, columns=["date", "expected", "sentences"]))


def names(weeks):
    return states(Model.fit(weeks), weeks).query("most_likely")["state_name"].to_numpy()


@pytest.fixture(scope="module")
def planted(plant):
    weeks, is_high = plant(np.random.default_rng(1), 0.06, 0.22, 400, 3, 10)
    return weeks, is_high, Model.fit(weeks)


def test_planted_crises_are_found_and_little_else(planted):
    weeks, is_high, _ = planted
    crisis = names(weeks) == "crisis"
    assert crisis[is_high].mean() > 0.85 and crisis[~is_high].mean() < 0.02


def test_a_crisis_may_last_one_week():
    usual = [[(3, 40), (5, 40)]] * 30
    assert np.flatnonzero(names(weeks_of(*usual, [(11, 40)] * 12, *usual)) == "crisis").tolist() == [30]


def test_the_higher_of_two_levels_is_no_crisis_unless_it_is_far_above_normal():
    assert set(names(weeks_of(*[[(8, 100)] * 20] * 40, *[[(12, 100)] * 20] * 15))) == {"normal", "tense"}


def test_a_rare_construct_must_rise_by_points_as_well():
    assert "crisis" not in names(weeks_of(*[[(0.5, 100)] * 50] * 60, *[[(3, 100)] * 50] * 3))


def test_a_series_without_regimes_is_normal_throughout(plant):
    weeks, _ = plant(np.random.default_rng(2), 0.08, 0.08, 300, 3, 10)
    assert np.mean(names(weeks) == "normal") > 0.98


@pytest.mark.parametrize("share", [0.005, 0.03, 0.08])
@pytest.mark.parametrize("documents", [1, 3])
def test_a_flat_series_is_normal_and_is_forecast_at_its_share(share, documents):
    weeks = weeks_of(*[[(300 * share, 300)] * documents] * 100)
    assert set(names(weeks)) == {"normal"}
    assert forecast(weeks)["forecast"].mean() == pytest.approx(share, abs=0.003)


@pytest.mark.parametrize("sentences", [1, 3])
def test_a_flat_series_of_very_short_documents_is_normal(sentences):
    # Most scores are near 0, and a few near 1.
    expected = np.random.default_rng(3).beta(0.15, 1.35, (200, sentences)).sum(axis=1)
    assert np.mean(names(weeks_of(*([(each, sentences)] for each in expected))) == "normal") > 0.9


def test_a_crisis_shows_in_a_series_of_one_document_a_week():
    usual = [[(9, 300)], [(13, 300)]] * 20
    assert np.flatnonzero(names(weeks_of(*usual, [(66, 300)], *usual)) == "crisis").tolist() == [40]


@pytest.mark.parametrize("normal", [0.001, 0.02, 0.1, 0.45, 0.999])
def test_every_level_lies_in_the_band_that_its_name_promises(normal):
    levels, regimes = ladder(normal)
    crisis, tense = levels >= max(1.75 * normal, normal + 0.05), levels >= max(1.4 * normal, normal + 0.02)
    assert regimes.tolist() == (1 * (levels >= 0.7 * normal) + tense + crisis).tolist()
    assert levels.min() > 0 and levels.max() < 1


def test_a_week_weighs_by_its_documents_so_that_one_long_memo_makes_no_crisis(planted):
    model = planted[2]

    def crisis(week):
        calm = [[(3, 40)] * 5] * 6
        return model.infer(weeks_of(*calm, week, *calm)).smoothed[6, model.regimes == 3].sum()

    many_memos, one_long_memo, thin = map(crisis, ([(6, 20)] * 50, [(300, 1000)], [(3, 10)]))
    assert many_memos > 0.9 and 0.2 > one_long_memo > thin


def test_weeks_run_from_monday_to_sunday_also_before_1970():
    days = pd.to_datetime(["1962-10-21", "1962-10-22", "1962-10-28", "1975-01-06"])
    weeks = count_weeks(pd.DataFrame({"date": days, "expected": 1, "sentences": [10, 10, 30, 10]}))
    assert weeks["period"].astype(str).tolist() == ["1962-10-15", "1962-10-22", "1975-01-06"]
    assert weeks["same_document"].tolist() == [1, 0.625, 1]


def test_filtered_probabilities_are_the_smoothed_ones_of_the_past_alone(planted):
    weeks, _, model = planted
    filtered = model.infer(weeks).filtered
    for last in (0, 17, 150):
        assert filtered[last] == pytest.approx(model.infer(weeks.iloc[: last + 1]).smoothed[-1])


def test_the_private_call_agrees_with_the_public_methods_of_hmmlearn(planted):
    weeks, _, model = planted
    chain, likelihood = model._chain(), model._likelihood(weeks)[0]
    score, filtered, smoothed = chain.forward_backward(likelihood)
    assert score == pytest.approx(chain.score(likelihood))
    assert smoothed == pytest.approx(chain.predict_proba(likelihood))
    for last in (0, 17, 150):
        assert filtered[last] == pytest.approx(chain.predict_proba(likelihood[: last + 1])[-1])


def test_a_stray_date_centuries_off_changes_nothing(planted):
    weeks, _, model = planted
    with_stray = pd.concat([weeks.iloc[:1].set_axis([-50_000]), weeks])
    assert model.infer(with_stray).smoothed[1:] == pytest.approx(model.infer(weeks).smoothed, abs=0.01)


@pytest.mark.parametrize("expected", [0, 30])
def test_a_construct_that_is_never_or_always_there_has_one_state(expected):
    weeks = weeks_of(*[[(expected, 30)]] * 40)
    assert set(names(weeks)) == {"normal" if expected else "calm"}
    assert forecast(weeks)["forecast"].between(0, 1).all()


def test_forecasts_see_no_later_week_and_beat_the_simple_rules(planted):
    weeks = planted[0]
    changed = weeks.iloc[:140].copy()
    changed.iloc[100:, changed.columns.get_loc("expected")] = changed["sentences"].iloc[100:]
    rows, rules = forecast(weeks), ["last_period", "recent_mean", "earlier_mean"]
    before = [each.loc[: weeks.index[100], ["forecast", *rules]] for each in (rows, forecast(changed))]
    pd.testing.assert_frame_equal(*before)
    assert (rows["fitted_before"] <= rows["period"]).all()
    errors = rows["sentences"] @ rows[["forecast", *rules]].sub(rows["observed"], axis=0) ** 2
    assert errors.idxmin() == "forecast"


def test_the_fit_is_given_the_true_slopes(planted, monkeypatch):
    errors = []

    def checked(loss, start, **options):
        errors.append(check_grad(lambda at: loss(at)[0], lambda at: loss(at)[1], np.array([0.7, 0.4, 0.3, 0.6])))
        return minimize(loss, start, **options)

    monkeypatch.setattr("frus_threats.measure.hmm.minimize", checked)
    Model.fit(planted[0])
    assert errors == [pytest.approx(0, abs=1e-4)]
