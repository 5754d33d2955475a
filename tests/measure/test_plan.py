from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import attach_labels, run

from frus_threats import estimate
from frus_threats.cli import main
from frus_threats.errors import FrusError
from frus_threats.labels.importing import import_labels
from frus_threats.labels.journal import KEY, journal_path
from frus_threats.labels.systematic import evenly_spread
from frus_threats.labels.training import labelled_sentences
from frus_threats.measure.steps import fit_errors
from frus_threats.questions import planning
from frus_threats.questions.allocation import allocate
from frus_threats.questions.planning import HIGH_SCORE, Wanted, plan

BY_YEAR = Wanted(width=6, collection="marenport", grain="year", people=True, seed=1)


def cells(sentences=50_000, chance=0.0):
    sizes = np.array([0.85, 0.15]) * sentences
    columns = {"high": [False, True], "sentences": sizes, "variance": sizes * [0.01, 0.16]}
    return pd.DataFrame(columns).assign(chance=chance, least_chance=chance)


@given(st.integers(1, 2000), st.text(max_size=3))
def test_any_start_of_a_systematic_order_is_spread_over_the_frame(size, salt):
    order = evenly_spread(size, size, salt)
    assert sorted(order) == list(range(size))
    if size >= 1000:
        assert np.bincount(np.array(order[:20]) * 4 // size, minlength=4).min() >= 3


def test_every_place_has_the_same_chance():
    times = np.bincount([place for seed in range(4000) for place in evenly_spread(20, 5, str(seed))])
    assert times / 4000 == pytest.approx(0.25, abs=0.03)


def test_labels_that_there_are_count_and_a_narrower_width_takes_more():
    wide, narrow, helped = allocate(cells(), 0.04), allocate(cells(), 0.02), allocate(cells(chance=0.01), 0.02)
    assert wide.from_all < helped.from_all < narrow.from_all
    assert wide.width == pytest.approx(0.04, rel=0.01) and wide.from_high > 0
    assert allocate(cells(chance=0.2), 0.04)[:2] == (0, 0)


def test_a_period_too_small_to_sample_is_labelled_whole():
    assert allocate(cells(60), 0.5) == (60, 0, 0, 0)


@pytest.mark.parametrize("width", [0.01, 0.5, 2])
def test_a_sentence_that_both_draws_take_is_counted_once(measured, width):
    [period] = plan(measured, replace(BY_YEAR, width=width, grain=None), draw=False)[0].itertuples()
    assert period.by_score <= period.new_labels <= period.sentences


@pytest.mark.parametrize("grain", [None, "year", "quarter"])
def test_no_label_is_asked_for_where_the_estimate_has_the_width_already(measured, grain):
    rows = estimate("marenport", by=grain, where="date NOTNULL" if grain else None, home=measured.home)
    widths = 100 * (rows["design_high"] - rows["design_low"])
    met, unmet = (
        plan(measured, Wanted(width=factor * widths.median(), collection="marenport", grain=grain), draw=False)[0]
        for factor in (1.001, 0.95)
    )
    assert (met["new_labels"] == 0)[widths <= widths.median()].all()
    assert (unmet["new_labels"] > 0)[widths >= widths.median()].all()


def test_a_plan_allows_for_the_labels_that_a_refit_will_train_on(measured, monkeypatch):
    after_refit = plan(measured, BY_YEAR, draw=False)[0]["new_labels"]
    # As under the shipped model, which has trained on no random label.
    monkeypatch.setattr(planning, "CORRECTING", "SELECT 1.0::DOUBLE WHERE ? NOTNULL")
    assert plan(measured, BY_YEAR, draw=False)[0]["new_labels"].tolist() == pytest.approx(after_refit, rel=0.1)


def test_the_command_takes_dates_as_a_figure_does(measured, monkeypatch, capsys):
    monkeypatch.setenv("FRUS_HOME", str(measured.home))
    assert main(["labels", "plan", "--from", "1961-11", "--to", "1961", "--grain", "month"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[2:]] == ["1961-11-01", "1961-12-01"]


def test_a_plan_without_a_file_records_nothing(measured):
    periods, sheet = plan(measured, BY_YEAR, draw=False)
    assert periods["period"].tolist() == [1961, 1962] and (periods["new_labels"] > 100).all()
    assert sheet is None and not journal_path(measured).exists()


@pytest.mark.parametrize(
    ("wanted", "message"), [(Wanted(width=0), "in points"), (Wanted(width=5, start=date(1990, 1, 1)), "no sentence")]
)
def test_a_bad_plan_is_explained(measured, wanted, message):
    with pytest.raises(FrusError, match=message):
        plan(measured, wanted, draw=False)


def test_a_plan_that_is_followed_gives_peoples_rate_at_about_its_width(measured_copy, tmp_path):
    store = measured_copy
    periods, sheet = plan(store, BY_YEAR, draw=True)
    with store.connect() as files:
        sentences = files.sql("""
            SELECT volume, document, sentences.fingerprint, year(date) AS year, probability
            FROM collections JOIN documents USING (volume, document) JOIN sentences USING (volume, document)
            JOIN scores USING (volume, document, position)
            WHERE collection = 'marenport' AND construct = 'threat' AND in_frame AND date NOTNULL""").df()
    # This coder finds only two in three of the model's threats.
    sentences["label"] = ((sentences["probability"] > 0.5) & (sentences["fingerprint"] < "aaa")).astype(int)
    answers = sheet.drop(columns="label").merge(sentences[[*KEY, "label"]].drop_duplicates(KEY))
    answers.to_csv(tmp_path / "sheet.csv", index=False)
    assert "All come from a recorded draw" in import_labels(store, tmp_path / "sheet.csv", "ann")
    attach_labels(store)

    drawn = labelled_sentences(store, "threat", people_only=True).merge(sentences.drop_duplicates(KEY), on=KEY)
    chances = drawn.groupby(["year", drawn["probability"] >= HIGH_SCORE])["inclusion_probability"]
    assert (chances.nunique() == 1).all() and (chances.first().unstack().diff(axis=1)[True] > 0).all()
    assert (1 / drawn["inclusion_probability"]).sum() == pytest.approx(len(sentences), rel=0.1)
    assert plan(store, BY_YEAR, draw=False)[0]["new_labels"].sum() < 0.1 * periods["new_labels"].sum()

    run(store, fit_errors)
    rows = estimate("marenport", by="year", where="date NOTNULL", people=True, home=store.home)
    assert (rows["labelled_by"] == "person").all() and (rows["method"] == "corrected").all()
    assert (
        pd.Series(sentences.groupby("year")["label"].mean().to_numpy()).between(rows.design_low, rows.design_high).all()
    )
    assert (rows["design_high"] - rows["design_low"]).between(0.03, 0.09).all()
