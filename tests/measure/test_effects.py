from collections import defaultdict
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from frus_threats.measure.slopes import Regression
from frus_threats.measure.steps import exchanges, seniority
from frus_threats.steps import Work
from frus_threats.store import Store
from frus_threats.store.parquet import conform


def test_a_slope_is_that_of_statsmodels_with_dummies_and_hc3():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(80, 3)), columns=["y", "x", "z"])
    rows = rows.assign(cell=rng.integers(4, size=80), weight=rng.integers(1, 50, 80))
    fit = smf.wls("y ~ x + z + C(cell)", rows, weights=rows.weight).fit(cov_type="HC3")
    half = stats.t.ppf(0.975, fit.df_resid) * fit.bse["x"]
    regression = Regression.on(*(rows[columns].to_numpy() for columns in (["x", "z"], "weight", "cell")))
    found = regression.slope(rows["y"].to_numpy())
    assert found == pytest.approx(fit.params["x"] + np.array([0, -half, half]))
    assert regression.influence[0] @ rows["y"] == pytest.approx(found.value)


def test_rows_of_one_cluster_count_as_one():
    rng = np.random.default_rng(0)
    outcome, cause, ones = rng.normal(size=200), rng.normal(size=200), np.ones(200)
    once = Regression.on(cause, ones, ones).slope(outcome)
    thrice = Regression.on(*(np.repeat(each, 3) for each in (cause, ones, ones)), clusters=np.arange(600) // 3)
    assert thrice.slope(outcome.repeat(3)) == pytest.approx(once, abs=0.005)


def test_a_row_that_is_alone_in_its_cell_changes_nothing():
    outcome, cause = np.random.default_rng(0).normal(size=(2, 21))
    cells, ones = np.arange(21) == 10, np.ones(21)
    without = Regression.on(cause[~cells], ones[1:], ones[1:]).slope(outcome[~cells], lags=2)
    assert Regression.on(cause, ones, cells).slope(outcome, lags=2) == pytest.approx(without)


def test_a_cause_that_never_varies_within_a_cell_has_no_slope():
    cells = np.arange(20) % 2
    assert Regression.on(cells, np.ones(20), cells) is None


def measure(step, documents, fears=(("A", "B"),)):
    """Each document is a day's number, a kind, its sender and recipient or nobody, and its sentences: each a side, a
    rank and its scores. Returns the step's tables."""
    tables = defaultdict(list)
    for number, (day, kind, parties, sentences) in enumerate(documents):
        name = {"volume": "v", "document": f"d{number}"}
        tables["collections"].append({**name, "collection": "c"})
        tables["documents"].append({**name, "ordinal": number, "kind": kind, "date": date(1961, 1, 1) + timedelta(day)})
        for role, country in zip(("sender", "recipient"), parties, strict=False):
            tables["correspondents"].append({**name, "role": role, "country": country})
        for position, (side, rank, scores) in enumerate(sentences, 1):
            place = name | {"position": position}
            tables["sentences"].append(place | {"attachment": 0, "in_frame": True})
            cue = "author" if parties or not rank else "reported"
            tables["voices"].append(place | {"side": side, "seniority": rank, "cue": cue, "audience": "other"})
            tables["scores"] += [
                place | {"construct": one, "model_id": "m", "probability": scores[one]} for one in scores
            ]
        for construct in sentences[0][2]:
            pooled = {"sentences": len(sentences), "expected": sum(one[2][construct] for one in sentences)}
            tables["document_scores"].append(name | pooled | {"construct": construct, "model_id": "m"})
        tables["pair_scores"] += [name | {"perceiver": one, "source": other, "expected": 1} for one, other in fears]
    store = Store()
    records = [store.put("invented", "key", tables)]
    found = step.function(Work(store, "c", "", records, "m", None, "", "", "", None, [])).tables
    return {name: conform(name, rows).to_pylist() for name, rows in found.items()}


def test_seniority_is_compared_within_a_side_and_in_talks():
    rng = np.random.default_rng(0)

    def says(side, rank, share):
        return side, rank, {"threat": share + rng.normal(0, 0.01)}

    # B is always more alarmed than A, and mostly its seniors speak. Only in A does rank matter.
    talks = [
        (day, "conversation", "", [says("A", "cabinet", 0.15), says("A", "staff", 0.1), says("B", rank, 0.6)])
        for day, rank in enumerate(["cabinet"] * 30 + ["staff"] * 10)
    ]
    effects = measure(seniority, talks)["seniority_effects"]
    assert {(row["role"], row["method"]) for row in effects} == {("speaker", "uncorrected")}
    found = {row["side"]: row for row in effects if not row["adjusted"]}
    assert 0.04 < found["A"]["low"] < 0.05 < found["A"]["high"] < 0.06
    assert -0.02 < found["B"]["low"] < 0 < found["B"]["high"] < 0.02
    assert (found["B"]["documents"], found["B"]["senior_documents"]) == (40, 30)


def test_effects_are_corrected_by_the_estimator(measured):
    with measured.connect() as files:
        rows = files.sql("FROM seniority_effects WHERE method != 'uncorrected' AND NOT adjusted").df()
        methods = files.sql("SELECT DISTINCT method FROM exchange_effects WHERE construct = 'threat'").fetchall()
    assert len(rows) and rows["effect"].between(rows["low"], rows["high"], "neither").all()
    assert rows["effect"].to_numpy() == pytest.approx(rows["senior_share"] - rows["other_share"])
    assert methods and ("uncorrected",) not in methods


def letter(day, parties, kind="letter", **scores):
    return day, kind, parties, [(parties[0], None, scores)]


def test_a_letter_is_paired_with_the_next_one_in_the_other_direction():
    letters = [
        *(letter(0, "AB"), letter(1, "AB", "message"), letter(2, "CA"), letter(3, "BA", "conversation")),
        *(letter(4, "AA", "telegram"), letter(5, "BA"), letter(5, "AB"), letter(200, "BA")),
    ]
    assert {
        row["document"]: (row["reply_document"], row["days_to_reply"], row["last_before_reply"], row["adversaries"])
        for row in measure(exchanges, letters)["exchanges"]
    } == {
        "d0": ("d5", 5, False, True),
        "d1": ("d5", 4, True, True),
        "d2": (None, None, None, False),
        "d5": ("d6", 0, True, True),
        "d6": (None, None, None, True),
        "d7": (None, None, None, True),
    }


def test_a_turn_in_a_talk_lasts_until_another_side_speaks():
    # The third sentence is the note-taker's.
    said = [("A", "staff"), ("B", "staff"), ("A", None), ("B", "cabinet"), ("A", "staff")]
    talk = 0, "conversation", "", [(side, rank, {"threat": at / 10}) for at, (side, rank) in enumerate(said)]
    found = measure(exchanges, [talk])
    assert [
        (row["channel"], row["position"], row["sender_country"], row["recipient_country"], row["reply_position"])
        for row in found["exchanges"]
    ] == [("talk", 1, "A", "B", 2), ("talk", 2, "B", "A", 5), ("talk", 5, "A", "B", None)]
    assert [(row["sentences"], round(row["share"], 3)) for row in found["exchange_scores"]] == [
        (1, 0),
        (2, 0.2),
        (1, 0.4),
    ]


def test_a_response_to_warnings_is_found_between_adversaries_and_a_sides_style_is_not_taken_for_one():
    rng = np.random.default_rng(0)
    from_a = np.arange(120) % 2
    issued = rng.random(120) * 0.1 + 0.1 * from_a
    threat = 0.05 + 0.8 * np.roll(issued, 1) + 0.3 * from_a + rng.normal(0, 0.01, 120)
    letters = [letter(day, "AB" if from_a[day] else "BA", issued=issued[day], threat=threat[day]) for day in range(120)]
    between_allies = [letter(day, "AC" if day % 2 else "CA", issued=rng.random(), threat=0.1) for day in range(40)]
    effects = measure(exchanges, letters + between_allies)["exchange_effects"]
    found = {row["replier"]: row for row in effects if row["construct"] == "threat" and not row["adjusted"]}
    assert {side: row["pairs"] for side, row in found.items()} == {"all": 119, "A": 60, "B": 59}
    assert 0.6 < found["all"]["low"] < 0.8 < found["all"]["high"] < 1
