"""The paper's claims, each as a range that a measured quantity must lie in."""

from collections.abc import Iterable, Iterator
from math import inf, isinf
from typing import Any, NamedTuple

from frus_threats.models.baselines import NAMES
from frus_threats.models.metrics import Estimate
from frus_threats.models.paper import printed
from frus_threats.models.paper.experiments import MIN_COUNTS, half_size, training_sizes
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.informative import WITH_CAPITALISED, commonest, overlap

# The paper's words as numbers. They are our choice, and were not fitted to the results.
NEGLIGIBLE_ACCURACY = 0.01
NEGLIGIBLE_F1 = 0.02
GREAT_CHANGE_IN_ERROR = 0.03
MARKED_F1 = 0.05
# So that "better" is not met by a tie.
ABOVE_ZERO = 1e-9


class Claim(NamedTuple):
    source: str
    claim: str
    quantity: str
    found: Estimate
    at_least: float = -inf
    at_most: float = inf

    @property
    def verdict(self) -> str:
        if self.at_least <= self.found.low and self.found.high <= self.at_most:
            return "supported"
        return "contradicted" if self.found.high < self.at_least or self.at_most < self.found.low else "inconclusive"


def judge_claims(grid: Grid, stems: list[dict[str, Any]]) -> list[dict[str, Any]]:
    claims = [*_cross_validation(grid), *_stems(grid, stems), *_holdout(grid), *_extensions(grid)]
    return [
        {
            "number": number,
            "source": claim.source,
            "claim": claim.claim,
            "quantity": claim.quantity,
            **claim.found._asdict(),
            "at_least": None if isinf(claim.at_least) else claim.at_least,
            "at_most": None if isinf(claim.at_most) else claim.at_most,
            "verdict": claim.verdict,
        }
        for number, claim in enumerate(claims, 1)
    ]


def highest(estimates: Iterable[Estimate]) -> Estimate:
    """The highest value, the highest lower end and the highest upper end."""
    return Estimate(*map(max, zip(*estimates, strict=True)))


def _exactly(value: float) -> Estimate:
    return Estimate(value, value, value)


def _cross_validation(grid: Grid) -> Iterator[Claim]:
    share = grid.bootstrap.share(grid.trials.truth[grid.sample.rows])
    yield Claim("Section 2", "About 6% of sentences express threat.", "Share of the labels", share, 0.05, 0.07)
    for model in ("naive_bayes", "svm"):
        others = (grid.difference("paper_min_count", model, str(n), "default")["f1"] for n in MIN_COUNTS if n != 2)
        claim = f"A minimum count of 2 does best ({NAMES[model]})."
        yield Claim("Footnote 6", claim, "F1 of the best other count, minus F1 at 2", highest(others), at_most=0)
    for baseline, source, claim in (
        ("naive_bayes", "Section 3.1", "The SVM is more accurate than Naive Bayes."),
        ("always_no", "Section 3.1.1", "The SVM's accuracy is more than always saying no would give."),
    ):
        found = grid.difference("paper_folds", "svm", "plain", baseline)["accuracy"]
        yield Claim(source, claim, f"Accuracy, SVM minus {NAMES[baseline]}", found, ABOVE_ZERO)
    unweighted = grid.difference("paper_class_weights", "svm", "none", "default")["f1"]
    claim = "Results without class weights are markedly worse."
    yield Claim("Footnote 7", claim, "The SVM's F1, without minus with", unweighted, at_most=-MARKED_F1)


def _stems(grid: Grid, stems: list[dict[str, Any]]) -> Iterator[Claim]:
    yield Claim(
        "Table 2",
        "The Naive Bayes list reflects frequency.",
        "The paper's stems in our list by frequency, minus those in our list by log odds",
        _exactly(overlap(stems, "frequency") - overlap(stems, "log odds")),
        at_least=1,
    )
    yield Claim(
        "Table 2",
        f"Among the ten commonest tokens are {', '.join(printed.AMONG_TEN_COMMONEST)}.",
        "How many are, in the labelled sentences, with capitalised stop words kept",
        _exactly(len(set(printed.AMONG_TEN_COMMONEST) & set(commonest(grid, WITH_CAPITALISED, 10)))),
        at_least=len(printed.AMONG_TEN_COMMONEST),
    )


def _holdout(grid: Grid) -> Iterator[Claim]:
    sizes = training_sizes(grid)
    first, half, last = str(sizes[0]), str(half_size(sizes)), str(sizes[-1])
    span = f"m = {last} minus m = {first}"
    bayes, svm = ([grid.metrics("paper_holdout", model, str(m)) for m in sizes] for model in ("naive_bayes", "svm"))
    for model in ("naive_bayes", "svm"):
        gain, name = grid.difference("paper_holdout", model, last, first), NAMES[model]
        claim, limit = f"Test error does not change greatly with more data ({name}).", GREAT_CHANGE_IN_ERROR
        yield Claim("Figure 1", claim, f"Test accuracy, {span}", gain["accuracy"], -limit, limit)
        yield Claim(
            "Figure 2", f"Recall improves with more data ({name}).", f"Recall, {span}", gain["recall"], ABOVE_ZERO
        )
    rise = _exactly(svm[-1]["training_error"].value - svm[0]["training_error"].value)
    yield Claim(
        "Figure 1", "The SVM's training error rises with more data.", f"Training error, {span}", rise, ABOVE_ZERO
    )
    flagged = bayes[0]["share_flagged"]
    yield Claim(
        "Figure 2",
        "With 100 sentences, Naive Bayes predicts no threat.",
        "Share of the test set flagged",
        flagged,
        0,
        0,
    )
    for metric, (_, most) in (
        ("recall", printed.RECALL["naive_bayes"]),
        ("precision", printed.PRECISION["naive_bayes"]),
    ):
        claim, found = f"The {metric} of Naive Bayes never exceeds {most:.2f}.", highest(at[metric] for at in bayes)
        yield Claim("Figure 2", claim, f"Highest {metric} at any m", found, at_most=most)
    least, (low, high) = printed.RECALL["svm"][0], printed.PRECISION["svm"]
    yield Claim("Figure 2", f"The SVM's recall reaches {least:.2f}.", f"Recall at m = {last}", svm[-1]["recall"], least)
    claim = f"The SVM's precision lies between {low} and {high}."
    yield Claim("Figure 2", claim, f"Precision at m = {last}", svm[-1]["precision"], low, high)
    lead = grid.difference("paper_holdout", "svm", last, "naive_bayes")
    for source, metric, name in (
        ("Figure 2", "recall", "recall"),
        ("Figure 2", "precision", "precision"),
        ("Figure 3", "f1", "F1"),
    ):
        claim = f"The SVM has higher {name} than Naive Bayes."
        yield Claim(source, claim, f"SVM minus Naive Bayes at m = {last}", lead[metric], ABOVE_ZERO)
    still = grid.difference("paper_holdout", "svm", last, half)["f1"]
    yield Claim(
        "Section 4", "More training data still helps.", f"The SVM's F1, m = {last} minus m = {half}", still, ABOVE_ZERO
    )


def _extensions(grid: Grid) -> Iterator[Claim]:
    change = grid.difference("paper_tfidf", "svm", "as printed", "default")["accuracy"]
    claim, limit = "tf-idf has a negligible effect on accuracy.", NEGLIGIBLE_ACCURACY
    yield Claim("Section 3.2", claim, "The SVM's accuracy, with minus without", change, -limit, limit)
    for ngrams in ("bigrams", "trigrams"):
        for model in ("naive_bayes", "svm"):
            change = grid.difference("paper_ngrams", model, ngrams, "default")["f1"]
            claim = f"Adding {ngrams} does not improve results ({NAMES[model]})."
            yield Claim("Footnote 9", claim, "F1, with minus without", change, at_most=NEGLIGIBLE_F1)
