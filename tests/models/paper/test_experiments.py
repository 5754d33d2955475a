import numpy as np
import pytest

from frus_threats.models.baselines import NAIVE_BAYES, Recipe
from frus_threats.models.metrics import Estimate
from frus_threats.models.paper.claims import ABOVE_ZERO, Claim, judge_claims
from frus_threats.models.paper.experiments import holdout, run_experiments, split_by_year, training_sizes
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.informative import informative_stems
from frus_threats.models.paper.sample import Sample, shortfall
from frus_threats.models.paper.trials import Trials


def grid_of(labels):
    return Grid(Sample("north", "threat", labels, np.flatnonzero(labels["stratum"] == "north")), Trials(labels))


@pytest.fixture(scope="module")
def finished(invented_labels):
    grid = grid_of(invented_labels)
    run_experiments(grid)
    return grid


def test_shuffled_labels_score_at_chance_and_true_ones_far_above(invented_labels, finished):
    shuffled = grid_of(invented_labels.assign(value=np.random.default_rng(1).permutation(invented_labels["value"])))
    shuffled.compare_models("paper_folds", "plain", shuffled.plain_folds)
    shuffled.compare_models("paper_folds", "grouped", shuffled.grouped_folds)
    chance = shuffled.trials.truth[shuffled.sample.rows].mean()
    for model in ("naive_bayes", "svm"):
        for folds in ("plain", "grouped"):
            assert shuffled.metrics("paper_folds", model, folds)["average_precision"].value == pytest.approx(
                chance, abs=0.04
            )
            assert finished.metrics("paper_folds", model, folds)["average_precision"].low > 0.7


def test_no_document_is_on_both_sides_of_a_grouped_fold(finished):
    def shared_documents(split):
        sources = finished.sample.labels["source"]
        return set(sources[split.train]) & set(sources[split.test])

    assert not any(map(shared_documents, finished.grouped_folds))
    assert all(map(shared_documents, finished.plain_folds))
    assert sorted(row for split in finished.grouped_folds for row in split.test) == finished.sample.rows.tolist()


def test_no_experiment_scores_a_sentence_that_its_model_was_trained_on(invented_labels):
    class Watched(Trials):
        overlapping = 0

        def scores(self, recipe, split):
            # Training error is the one exception.
            self.overlapping += split.train is not split.test and len(np.intersect1d(*split)) > 0
            return super().scores(NAIVE_BAYES if recipe.model == "svm" else recipe, split)

    # A collection that is no stratum, and overlaps both.
    grid = Grid(Sample("middle", "threat", invented_labels, np.arange(500, 950)), Watched(invented_labels))
    run_experiments(grid)
    assert grid.metrics("paper_transfer", "svm", "trained on middle")
    assert grid.trials.overlapping == 0


def test_two_cores_give_the_rows_of_one(invented_labels, finished):
    grid = Grid(finished.sample, Trials(invented_labels, workers=2))
    run_experiments(grid)
    assert (grid.results, grid.differences) == (finished.results, finished.differences)


def test_the_holdout_is_70_to_30_and_grows_from_100(finished):
    train, test = holdout(finished)
    assert (len(train), len(test)) == (630, 270)
    assert training_sizes(finished) == [100, 189, 252, 315, 378, 441, 504, 567, 630]
    at_100 = {metric: found.value for metric, found in finished.metrics("paper_holdout", "svm", "100").items()}
    assert at_100["recall"] == at_100["true_positives"] / at_100["test_positives"]
    assert at_100["precision"] == at_100["true_positives"] / (at_100["true_positives"] + at_100["false_positives"])


def test_later_years_are_later_and_undated_sentences_are_left_out(invented_labels):
    labels = invented_labels.assign(date=invented_labels["date"].where(invented_labels.index >= 60))
    year, split = split_by_year(Trials(labels), np.arange(1200))
    assert labels["date"][split.train].max().year < year == labels["date"][split.test].min().year == 1955
    assert len(split.train) + len(split.test) == 1140
    assert split_by_year(Trials(labels.assign(date=None)), np.arange(1200)) is None


def test_every_ranking_finds_the_planted_stem(finished):
    stems = informative_stems(finished)
    first = {row["ranking"]: row["stem"] for row in stems if row["rank"] == 1}
    assert first == {
        "frequency": "peril",
        "frequency, capitalised stop words kept": "the",
        "log odds": "peril",
        "weight": "peril",
        "weight, L2 penalty": "peril",
    }
    assert len(stems) == 5 * 35
    terms = finished.trials.term_counts(Recipe("svm", capitalised_stop_words=True)).terms
    assert {"the", "of", "it"} & set(terms) == {"the"}


def test_verdicts_follow_the_data(finished):
    verdicts = {row["claim"]: row["verdict"] for row in judge_claims(finished, informative_stems(finished))}
    assert verdicts["About 6% of sentences express threat."] == "contradicted"
    assert verdicts["The SVM's accuracy is more than always saying no would give."] == "supported"
    assert verdicts["The recall of Naive Bayes never exceeds 0.10."] == "contradicted"


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.01, 0.2, "supported"), (-0.01, 0.2, "inconclusive"), (-0.2, -0.01, "contradicted"), (0, 0, "contradicted")],
)
def test_a_claim_of_better_needs_the_whole_interval_above_zero(low, high, verdict):
    assert Claim("", "", "", Estimate((low + high) / 2, low, high), ABOVE_ZERO).verdict == verdict


def test_too_few_labels_or_one_class_are_named(invented_labels):
    assert shortfall(invented_labels) is None
    assert shortfall(invented_labels[:50]) == "there are 50, and 200 are needed"
    assert shortfall(invented_labels.assign(value=0)) == "there is only one class, as none says yes"
    few = invented_labels.assign(value=(invented_labels.index < 18).astype(int))
    assert shortfall(few) == "yes occurs in 3 documents, and 10 are needed"
