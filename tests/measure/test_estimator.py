import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from statsmodels.stats.proportion import proportion_confint

from frus_threats.errors import FrusError
from frus_threats.measure.estimator import Chosen, Estimator
from frus_threats.measure.estimator.chosen import SENTENCE
from frus_threats.measure.estimator.shares import Shares
from frus_threats.measure.estimator.uncertainty import Counts
from frus_threats.measure.estimator.weights import read_weights


@pytest.fixture(scope="module")
def made(simulation):
    return simulation.archive(simulation.invent(1, errors="blind spots", chances=(0.15, 0.15, 0.15, 0.02, 0)))


@pytest.fixture(scope="module")
def selection(made, simulation):
    return made.estimator.select(Chosen(made.files, simulation.SENTENCES))


def one_volume(simulation, **changes):
    sentences = simulation.invent(2, chances=(0.1,)).assign(**changes)
    return simulation.against_truth(simulation.archive(sentences), "volume").iloc[0], sentences


def test_every_period_has_an_interval_and_they_cover(made, simulation):
    rows = simulation.against_truth(made, "month", "year")
    assert ((rows["low"] >= 0) & (rows["low"] <= rows["estimate"]) & (rows["estimate"] <= rows["high"])).all()
    assert rows["covered"].mean() > 0.9
    assert (rows["estimate"] - rows["truth"]).abs().mean() < (rows["mean_probability"] - rows["truth"]).abs().mean()
    assert rows["expected"].to_numpy() == pytest.approx(rows["estimate"] * rows["sentences"])


def test_a_volume_with_few_labels_borrows_and_is_less_sure(selection):
    rows = selection.by(["volume"]).table
    assert rows["method"].tolist() == ["corrected"] * 3 + ["borrowed"] * 2
    assert rows["reason"][3:].tolist() == ["fewer than 100 random labels", "not every sentence could have been drawn"]
    assert rows["design_estimate"].notna().tolist() == [True] * 3 + [False] * 2
    width = (rows["high"] - rows["low"]) / rows["estimate"]
    assert width[4] > width[:3].max()


def test_the_method_does_not_depend_on_how_many_labels_are_positive(simulation):
    row, _ = one_volume(simulation, value=0)
    assert (row["method"], row["positives"], row["low"]) == ("corrected", 0, 0)
    assert row["estimate"] < row["high"] < row["mean_probability"] / 3 and row["design_high"] > 0


def test_an_interval_does_not_collapse_where_the_sample_shows_few_errors(simulation):
    assert simulation.few_errors_seen(4) == 100


def test_a_sure_count_among_unread_sentences_still_spans_a_sentence_each_way():
    mean, least, unread = np.array([16.0002, 5, 9]), np.array([5.0, 5, 5]), np.array([32.0, 0, 4])
    loadings = sparse.csr_array(np.diag([0.1, 0, 0.1])), sparse.csr_array((3, 0)), np.eye(0)
    sure = Counts(mean, *loadings, least, unread, (least, least + unread))
    facts = pd.DataFrame({"sentences": [100] * 3}).assign(design_estimate=np.nan, design_low=np.nan, design_high=np.nan)
    rows = Shares(pd.DataFrame(index=range(3)), facts, mean, sure).table
    assert (100 * rows[["low", "high"]]).round(6).to_numpy().tolist() == [[15, 17], [5, 5], [8, 9]]


def test_labelling_every_sentence_leaves_no_doubt(simulation):
    row, _ = one_volume(simulation, drawn=True, inclusion_probability=1.0)
    ends = ["estimate", "low", "high", "design_estimate", "design_low", "design_high", "labels_only_low"]
    assert row[ends].tolist() == pytest.approx([row["truth"]] * len(ends))


def test_the_design_based_estimate_is_the_regression_estimator_and_labels_alone_give_wilsons_interval(simulation):
    row, sentences = one_volume(simulation, inclusion_probability=0.001)
    drawn = sentences[sentences["drawn"]]
    power = min(1, np.polyfit(drawn["probability"], drawn["value"], 1)[0])
    errors = drawn["value"] - power * drawn["probability"]
    assert row["reason"] == "part of it was sampled too thinly"
    row, _ = one_volume(simulation)
    assert row["design_estimate"] == pytest.approx(power * sentences["probability"].mean() + errors.mean())
    # A tenth of the sentences were drawn, so the labels are worth a ninth more.
    worth = (len(drawn) - 1) / 0.9
    wilson = proportion_confint(drawn["value"].mean() * worth, worth, method="wilson")
    assert (row["labels_only_low"], row["labels_only_high"]) == pytest.approx(wilson, abs=3e-4)


def test_the_posterior_is_that_of_dense_algebra(made):
    model = made.estimator.model
    design, effects, (fitted, rise) = model.design.toarray(), model.effects, model.fitted()
    covariance = np.linalg.inv(design.T * rise @ design + np.diag(effects["spread"] ** -2))
    nested, shared = (precision := model.precision(rise)).loadings(model.design[:200])
    shared = shared @ precision.root
    assert nested @ nested.T + shared @ shared.T == pytest.approx(design[:200] @ covariance @ design[:200].T)
    gradient = design.T @ (model.labels["value"] - fitted) - effects["effect"] / effects["spread"] ** 2
    assert np.abs(covariance @ gradient).max() < 0.01


def test_draws_are_seeded_and_joint_and_agree_with_a_difference(selection):
    shares = selection.by(["year"])
    draws, difference = shares.draws(7, 4000), shares.combine([[0, 0, 0, 1, -1]]).iloc[0]
    assert (draws == shares.draws(7, 4000)).all() and (draws != shares.draws(8, 4000)).any()
    assert np.mean(draws[3] - draws[4]) == pytest.approx(difference["estimate"], abs=0.002)
    assert np.std(draws[3] - draws[4]) == pytest.approx(difference["standard_error"], rel=0.05)
    assert shares.covariance()[3, 4] > 0


def test_sampled_documents_add_the_variance_of_a_clustered_mean(made, selection):
    fixed, sampled = (selection.by([], each).combine([[1]])["standard_error"][0] for each in (False, True))
    documents = selection.by(["document"]).table
    residuals = documents["expected"] - documents["sentences"] * documents["expected"].sum() / len(made.sentences)
    assert sampled**2 - fixed**2 == pytest.approx((residuals**2).sum() / len(made.sentences) ** 2, rel=0.15)


def test_pairs_share_out_the_threats_among_all_sentences(made, simulation, selection):
    pairs = """SELECT volume, document, position, source, weight,
            source = 'A' AND drawn AND value = 1 AS member
        FROM sentences, (VALUES ('A', 0.75), ('B', 0.25)) AS pairs(source, weight)"""
    chosen = Chosen(made.files, simulation.SENTENCES)
    weights = read_weights(chosen, chosen.numbered(pairs), ["source"])
    rows = made.estimator.select(chosen, weights).by(["volume", "source"]).table
    whole = selection.by(["volume"]).table
    a, b = (rows[rows["source"] == each].reset_index() for each in "AB")
    assert a["sentences"].equals(whole["sentences"]) and b["labels"].equals(whole["labels"])
    assert (a["estimate"] + b["estimate"]).to_numpy() == pytest.approx(whole["estimate"], rel=0.1)
    # Every labelled threat is of A. The last volume has no labels to say so.
    assert b["estimate"][4] == pytest.approx(whole["estimate"][4] / 4) and b["estimate"][0] < whole["estimate"][0] / 8


def test_a_pair_whose_likely_sentences_are_all_labelled_may_still_have_a_case(made, simulation):
    pairs = "SELECT volume, document, position, 0.5 AS weight, false AS member FROM sentences"
    chosen = Chosen(made.files, simulation.SENTENCES)
    weights = read_weights(chosen, chosen.numbered(f"{pairs} WHERE drawn AND value = 0"))
    row = made.estimator.select(chosen, weights).by([]).table.iloc[0]
    assert row[["estimate", "low", "high"]].tolist() == [0, 0, 1 / len(made.sentences)]


def test_outcomes_add_up_to_about_the_design_based_estimate(selection):
    outcomes = selection.outcomes().groupby("volume")[["outcome", "sentences"]].sum()[:3]
    design = selection.by(["volume"]).table["design_estimate"][:3]
    assert (outcomes["outcome"] / outcomes["sentences"]).to_numpy() == pytest.approx(design, abs=0.003)


def test_outcomes_are_fully_corrected_though_some_random_labels_trained_the_model(simulation):
    sentences = simulation.invent(4, chances=(0.3,)).assign(probability=0.5)
    made = simulation.archive(sentences)
    labels = made.estimator.labels.drop(columns=["row", "fitted", "rise"])
    labels["corrects"] = labels["document"].str[-1] < "5"
    # Scores that never vary are not tuned, so all rests on the labels' weights.
    outcomes = Estimator("threat", labels, pd.DataFrame()).select(Chosen(made.files, simulation.SENTENCES)).outcomes()
    assert outcomes["outcome"].sum() / len(sentences) == pytest.approx(sentences["value"].mean(), abs=0.04)


def test_labels_that_a_user_selected_only_bound_the_estimate(made, simulation, selection):
    random = made.estimator.labels.drop(columns=["row", "fitted", "rise"]).assign(selected=False)
    rest = made.sentences.merge(random[SENTENCE], "left_anti").assign(corrects=False, selected=True)

    def with_selected(rows):
        labels = pd.concat([random, rows.assign(coder_kind="person", inclusion_probability=np.nan)])
        return Estimator("threat", labels, made.estimator.model.effects).select(
            Chosen(made.files, simulation.SENTENCES)
        )

    yeses = with_selected(rest[rest["value"] == 1][::2])
    pd.testing.assert_frame_equal(yeses.outcomes(), selection.outcomes())
    assert yeses.by([]).estimate == pytest.approx(selection.by([]).estimate, rel=1e-3)
    whole = with_selected(rest).by([]).table[["estimate", "low", "high"]]
    assert whole.to_numpy() == pytest.approx(made.sentences["value"].mean())


def test_text_from_outside_frus_is_less_sure_and_says_so(simulation):
    sentences = simulation.invent(3, chances=(0.1, 0))
    copy = sentences[sentences["volume"] == "v1"].assign(volume="own-speeches")
    made = simulation.archive(pd.concat([sentences, copy], ignore_index=True))
    outside, _, inside = simulation.against_truth(made, "volume").itertuples()
    assert (outside.method, outside.reason) == ("borrowed", "text from outside FRUS has few labels")
    assert outside.high - outside.low > inside.high - inside.low


def test_with_no_fit_a_share_is_the_mean_score_and_has_no_interval(made, simulation):
    estimator = Estimator("threat", made.estimator.labels[:20].drop(columns=["row", "fitted", "rise"]), pd.DataFrame())
    row = estimator.select(Chosen(made.files, simulation.SENTENCES)).by([]).table.iloc[0]
    assert row["method"] == "uncorrected" and np.isnan(row["low"])
    assert row["estimate"] == pytest.approx(made.sentences["probability"].mean())


def test_no_sentences_give_no_rows_and_null_is_a_group(made):
    query = 'SELECT volume, document, position, probability, nullif(senior, ?) AS "a ""b" FROM sentences'
    assert made.estimator.select(Chosen(made.files, query + " WHERE false", [True])).by(['a "b']).table.empty
    rows = made.estimator.select(Chosen(made.files, query, [True])).by(['a "b']).table
    assert len(rows) == 2 and rows["sentences"].sum() == len(made.sentences)
    with pytest.raises(FrusError, match="no column position"):
        made.estimator.select(Chosen(made.files, "SELECT volume, document FROM sentences"))
