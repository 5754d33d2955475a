"""The paper's Figures 1 to 3, with what its text says of them, and the effect of each setting."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from frus_threats.models.baselines import NAMES
from frus_threats.models.paper import printed
from frus_threats.report.figures import BLUE, GREEN, GREY, PALE, PURPLE, VERMILION

Rows = list[dict[str, Any]]
LEARNERS = ("naive_bayes", "svm")
SIZE_LABEL = "Training sentences (m)"


def errors(curves: Rows, figure: Figure) -> None:
    always_no = 1 - _column(curves, "always_no", "accuracy")[0]
    for axes, model in _panels(figure.subplots(1, 2, sharey=True)):
        sizes = _sizes(curves, model)
        test, low, high = (1 - _column(curves, model, "accuracy", end) for end in ("value", "high", "low"))
        axes.fill_between(sizes, low, high, color=VERMILION, alpha=0.15, linewidth=0)
        axes.plot(sizes, test, "o-", color=VERMILION, label="Test error")
        axes.plot(sizes, _column(curves, model, "training_error"), "s-", color=BLUE, label="Training error")
        axes.axhline(always_no, color="black", linestyle="--", linewidth=0.9, label="Always no")
        axes.axhline(1 - printed.ACCURACY[model][0], color=GREY, linestyle=":", label="The paper's 10-fold error")
        axes.set_xlabel(SIZE_LABEL)
    figure.axes[0].set_ylabel("Error")
    figure.axes[0].yaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    figure.axes[0].yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    _legend(figure, figure.axes[0])


def threats_found(curves: Rows, figure: Figure) -> None:
    counts, rates = figure.subplots(2, 2, sharex=True, sharey="row")
    for axes, model in _panels(counts):
        sizes, found = _sizes(curves, model), _column(curves, model, "true_positives")
        width = 0.85 * np.diff(sizes).min()
        axes.bar(sizes, found, width, color=BLUE, label="True positives")
        axes.bar(
            sizes, _column(curves, model, "false_positives"), width, found, color=VERMILION, label="False positives"
        )
        axes.axhline(_column(curves, model, "test_positives")[0], color="black", label="Positives in the test set")
        axes.use_sticky_edges = False
    for axes, model in _panels(rates, "cd"):
        for metric, ranges, colour, style, hatch in (
            ("recall", printed.RECALL, GREEN, "o-", None),
            ("precision", printed.PRECISION, PURPLE, "s--", "////"),
        ):
            axes.plot(_sizes(curves, model), _column(curves, model, metric), style, color=colour, label=metric.title())
            axes.axhspan(
                *ranges[model],
                color=colour,
                alpha=0.3,
                linewidth=0,
                fill=not hatch,
                hatch=hatch,
                label=f"The paper's {metric}",
            )
        axes.set(xlabel=SIZE_LABEL, ylim=(-0.02, 1.02))
    counts[0].set(ylabel="Test sentences flagged", ylim=(0, None))
    rates[0].set_ylabel("Recall and precision")
    _legend(figure, counts[0], rates[0])


def f1(curves: Rows, figure: Figure) -> None:
    for axes, model in _panels(figure.subplots(1, 2, sharey=True)):
        sizes = _sizes(curves, model)
        value, low, high = (_column(curves, model, "f1", end) for end in ("value", "low", "high"))
        axes.axhspan(*printed.F1[model], color=PALE, label="Implied by the paper's precision and recall")
        axes.plot(sizes, value, "o-", color=BLUE, label="Ours")
        axes.fill_between(sizes, low, high, color=BLUE, alpha=0.18, linewidth=0, label="95% interval")
        axes.set_xlabel(SIZE_LABEL)
    figure.axes[0].set_ylabel("F1 on the test set")
    _legend(figure, figure.axes[0])


def settings(variants: Rows, figure: Figure) -> None:
    labels = list(dict.fromkeys(f"{row['setting']}: {row['variant']}" for row in variants))
    for axes, model in _panels(figure.subplots(1, 2, sharex=True, sharey=True)):
        axes.axvline(0, color=GREY, linewidth=0.8)
        for row in (row for row in variants if row["model"] == model):
            change, line = row["change"]["f1"], labels.index(f"{row['setting']}: {row['variant']}")
            axes.hlines(line, change["low"], change["high"], color=BLUE)
            axes.plot(change["value"], line, "o", color=BLUE)
        axes.grid(axis="y", color=PALE, linewidth=0.5)
        axes.set(xlabel="Change in F1", axisbelow=True)
    figure.axes[0].set_yticks(range(len(labels)), labels)
    figure.axes[0].invert_yaxis()


def _panels(row: Any, letters: str = "ab") -> list[tuple[Axes, str]]:
    for axes, letter, model in zip(row, letters, LEARNERS, strict=True):
        axes.set_title(f"({letter}) {NAMES[model]}")
    return list(zip(row, LEARNERS, strict=True))


def _legend(figure: Figure, *sources: Axes) -> None:
    handles = [handle for axes in sources for handle in axes.get_legend_handles_labels()[0]]
    figure.legend(handles=handles, loc="outside lower center", ncols=4)


def _sizes(curves: Rows, model: str) -> np.ndarray:
    return np.array([int(row["variant"]) for row in curves if row["model"] == model])


def _column(curves: Rows, model: str, metric: str, end: str = "value") -> np.ndarray:
    return np.array([row[metric][end] for row in curves if row["model"] == model])
