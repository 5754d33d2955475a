from datetime import date, timedelta
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from frus_threats.measure import exchanges
from frus_threats.measure.seniority import seniority_effects
from frus_threats.measure.slopes import slope
from frus_threats.store import Store
from frus_threats.store.parquet import conform


def test_a_slope_is_that_of_statsmodels_with_dummies_and_hc3():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(80, 3)), columns=["y", "x", "z"])
    rows = rows.assign(cell=rng.integers(4, size=80), weight=rng.integers(1, 50, 80))
    fit = smf.wls("y ~ x + z + C(cell)", rows, weights=rows.weight).fit(cov_type="HC3")
    half = stats.t.ppf(0.975, fit.df_resid) * fit.bse["x"]
    found = slope(*(rows[columns].to_numpy() for columns in ("y", ["x", "z"], "weight", "cell")))
    assert found == pytest.approx(fit.params["x"] + np.array([0, -half, half]))


def test_a_cause_that_never_varies_within_a_cell_has_no_slope():
    cells = np.arange(20) % 2
    assert slope(np.arange(20.0), cells, np.ones(20), cells) is None


def test_the_corrected_seniority_effect_covers_the_truth_though_the_classifier_favours_seniors():
    rng = np.random.default_rng(0)
    covered = {"corrected": [], "uncorrected": []}
    for _ in range(100):
        senior, sizes = rng.random(300) < 0.4, np.ceil(rng.lognormal(3.2, 0.8, 300)).astype(int)
        of = np.repeat(np.arange(300), sizes)
        # Seniors write 3 points more, and their sentences are scored 8 points too high.
        value = rng.random(len(of)) < (rng.beta(1, 9, 300) * 0.9 + 0.03 * senior)[of]
        prediction = 0.05 + 0.5 * value + 0.08 * senior[of]
        predicted = np.bincount(of, prediction)
        names = pd.DataFrame({"volume": "v", "document": np.arange(300)})
        documents = names.assign(
            kind="letter", date=pd.Timestamp("1961"), senior=senior, sentences=sizes, expected=predicted
        )
        errors = np.bincount(of, (value - prediction) * (rng.random(len(of)) < 0.12) / 0.12)
        for row in seniority_effects(documents, names.assign(inclusion_probability=0.12, outcome=predicted + errors)):
            covered[row["method"]].append(row["low"] <= 0.03 <= row["high"])
    assert 0.9 <= np.mean(covered["corrected"]) < 1 and np.mean(covered["uncorrected"]) < 0.05


def test_a_thinly_sampled_part_does_not_cost_the_rest_its_corrected_effect():
    rng = np.random.default_rng(0)
    names = pd.DataFrame({"volume": "v", "document": np.arange(400)})
    documents = names.assign(
        kind="letter", date=pd.Timestamp("1961"), senior=names.document % 2 == 0, sentences=30, expected=3.0
    )
    names["outcome"] = rng.normal(3, 2, 400)

    def corrected(elsewhere):
        chances = np.where(names.document < 200, 0.1, elsewhere)
        audit = names.assign(inclusion_probability=chances)
        return [row for row in seniority_effects(documents, audit) if row["method"] == "corrected"]

    assert corrected(0.002) == corrected(np.nan) != []


def exchange(letters, shares=()):
    """Measures invented letters, each a day's number, a kind, and who wrote to whom. Returns both tables."""
    tables = {"collections": [], "documents": [], "correspondents": [], "document_scores": []}
    for number, (day, kind, sender, recipient) in enumerate(letters):
        name = {"volume": "v", "document": f"d{number}"}
        tables["collections"].append({**name, "collection": "c"})
        tables["documents"].append({**name, "ordinal": number, "kind": kind, "date": date(1961, 1, 1) + timedelta(day)})
        for role, country in (("sender", sender), ("recipient", recipient)):
            tables["correspondents"].append({**name, "role": role, "country": country})
        for construct in shares:
            scores = {"construct": construct, "model_id": "m", "sentences": 30, "share": shares[construct][number]}
            tables["document_scores"].append({**name, **scores})
    store = Store()
    records = [store.put("invented", "key", tables)]
    found = exchanges.tables(SimpleNamespace(partition="c", connect=lambda: store.connect(records)))
    return [conform(name, found[name]).to_pylist() for name in ("exchanges", "exchange_effects")]


def test_a_letter_is_paired_with_the_next_one_in_the_other_direction():
    pairs, _ = exchange(
        [
            (0, "letter", "A", "B"),
            (1, "message", "A", "B"),
            (2, "letter", "C", "A"),
            (3, "conversation", "B", "A"),
            (4, "telegram", "A", "A"),
            (5, "letter", "B", "A"),
            (5, "letter", "A", "B"),
            (200, "letter", "B", "A"),
        ]
    )
    assert {
        row["document"]: (row["reply_document"], row["days_to_reply"], row["last_before_reply"]) for row in pairs
    } == {
        "d0": ("d5", 5, False),
        "d1": ("d5", 4, True),
        "d2": (None, None, None),
        "d5": ("d6", 0, True),
        "d6": (None, None, None),
        "d7": (None, None, None),
    }


def test_a_planted_response_to_warnings_is_found_and_a_sides_style_is_not_taken_for_one():
    rng = np.random.default_rng(0)
    from_a = np.arange(120) % 2
    issued = rng.random(120) * 0.1 + 0.1 * from_a
    threat = 0.8 * np.roll(issued, 1) + 0.3 * from_a + rng.normal(0, 0.01, 120)
    letters = [(day, "letter", *("AB" if from_a[day] else "BA")) for day in range(120)]
    _, effects = exchange(letters, {"issued": issued, "threat": threat})
    found = {row["replier"]: row for row in effects if row["construct"] == "threat" and not row["adjusted"]}
    assert {side: row["pairs"] for side, row in found.items()} == {"all": 119, "A": 60, "B": 59}
    assert 0.6 < found["all"]["low"] < 0.8 < found["all"]["high"] < 1
