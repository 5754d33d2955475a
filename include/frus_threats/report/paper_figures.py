"""The paper's Figures 1 to 3, with what its text says of them, and the effect of each setting."""

from collections.abc import Callable, Sequence

from frus_threats.models.baselines import NAMES
from frus_threats.models.paper import printed
from frus_threats.report.figures.drawing import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PALE,
    RED,
    SHARE_AXIS,
    SKY,
    Drawing,
    Row,
    Spec,
    Symbol,
    names,
    numbers,
    panel,
)
from frus_threats.report.figures.figure import Figure

LEARNERS = ("naive_bayes", "svm")
SIZES = numbers("Training sentences (m)", format=",d")
INTERVAL = Symbol("95% interval", "area", SKY)
WIDTH = 250


def errors(curves: list[Row]) -> Figure:
    drawing = Drawing()

    def layers(model: str) -> list[Spec]:
        test = [
            row | {end: 1 - row[end] for end in ("value", "low", "high")} for row in _curve(curves, model, "accuracy")
        ]
        always_no = 1 - _curve(curves, "always_no", "accuracy")[0]["value"]
        return [
            drawing.mark(INTERVAL, test, x="size", y="low", y2="high"),
            _line(drawing, Symbol("Test error", "line", BLUE), test),
            _line(drawing, Symbol("Training error", "line", RED, dash=(4, 2)), _curve(curves, model, "training_error")),
            _level(drawing, Symbol("Always no", "line", INK, dash=(9, 3)), always_no),
            _level(
                drawing, Symbol("The paper's 10-fold error", "line", GREY, dash=(1, 2)), 1 - printed.ACCURACY[model][0]
            ),
        ]

    panels = [_for_each_learner(layers, SIZES, numbers("Error", **SHARE_AXIS))]
    return Figure("Figure 1. Training and test error", panels, drawing, explanation="The interval is the test error's.")


def threats_found(curves: list[Row]) -> Figure:
    drawing = Drawing()

    def counts(model: str) -> list[Spec]:
        true, false = (_curve(curves, model, f"{kind}_positives") for kind in ("true", "false"))
        rows = [row | {"flagged": row["value"] + other["value"]} for row, other in zip(true, false, strict=True)]
        return [
            drawing.mark(Symbol("True positives", "area", BLUE), rows, x="size", y="value", y2={"datum": 0}),
            drawing.mark(Symbol("False positives", "area", ORANGE), rows, x="size", y="value", y2="flagged"),
            _level(
                drawing,
                Symbol("Positives in the test set", "line", INK, dash=(9, 3)),
                _curve(curves, model, "test_positives")[0]["value"],
            ),
        ]

    def rates(model: str) -> list[Spec]:
        return [
            _range(drawing, Symbol("The paper's recall", "rect", SKY), printed.RECALL[model]),
            _range(
                drawing,
                Symbol("The paper's precision", "rect", RED, hollow=True, dash=(1, 2)),
                printed.PRECISION[model],
            ),
            _line(drawing, Symbol("Recall", "line", BLUE), _curve(curves, model, "recall")),
            _line(drawing, Symbol("Precision", "line", RED, dash=(4, 2)), _curve(curves, model, "precision")),
        ]

    panels = [
        _for_each_learner(counts, SIZES, numbers("Test sentences flagged")),
        _for_each_learner(rates, SIZES, numbers("Recall and precision", [0, 1]), "cd"),
    ]
    explanation = (
        "Above, the sentences that each model flags, against the positives that there are to find. Below, the same "
        "as recall and precision, over the paper's ranges. Precision is 0 where nothing is flagged."
    )
    return Figure("Figure 2. Threats found in the test set", panels, drawing, explanation=explanation)


def f1(curves: list[Row]) -> Figure:
    drawing = Drawing()

    def layers(model: str) -> list[Spec]:
        rows = _curve(curves, model, "f1")
        return [
            _range(drawing, Symbol("Implied by the paper's precision and recall", "rect", PALE), printed.F1[model]),
            drawing.mark(INTERVAL, rows, {"fillOpacity": 0.85}, x="size", y="low", y2="high"),
            _line(drawing, Symbol("Ours", "line", BLUE), rows),
        ]

    panels = [_for_each_learner(layers, SIZES, numbers("F1"))]
    return Figure("Figure 3. F1 on the test set", panels, drawing, explanation="Always saying no scores 0.")


def settings(variants: list[Row]) -> Figure:
    drawing = Drawing(margin=200)
    changes = [
        row | row["change"]["f1"] | {"name": "{setting}: {variant}".format(**row), "model": row["model"]}
        for row in variants
    ]

    def layers(model: str) -> list[Spec]:
        rows = [row for row in changes if row["model"] == model]
        return [
            drawing.mark(Symbol("No change", "rule", GREY, dash=(3, 2)), [{"zero": 0}], x="zero"),
            drawing.mark(Symbol("95% interval", "line", BLUE), rows, {"type": "rule"}, x="low", x2="high", y="name"),
            drawing.mark(Symbol("Change", "point", BLUE, rank=0), rows, x="value", y="name"),
        ]

    listed = dict.fromkeys(row["name"] for row in changes)
    row = _for_each_learner(layers, numbers("Change in F1"), names(listed, grid=True), size=(185, 16 * len(listed)))
    row["resolve"]["scale"]["x"] = "shared"
    return Figure(
        "What each setting does to F1", [row], drawing, explanation="Changes from the defaults, with paired intervals."
    )


def _for_each_learner(
    layers: Callable[[str], list[Spec]], x: Spec, y: Spec, letters: str = "ab", size: tuple[int, int] = (WIDTH, 150)
) -> Spec:
    """Side by side on one scale, which only the first spells out."""
    bare = y | {"axis": y["axis"] | {"title": None, "labels": False}}
    panels = [
        panel(layers(model), x, axis, size[1], f"({letter}) {NAMES[model]}", width=size[0])
        for letter, model, axis in zip(letters, LEARNERS, (y, bare), strict=True)
    ]
    return {"hconcat": panels, "spacing": 20, "resolve": {"scale": {"y": "shared"}}}


def _curve(curves: list[Row], model: str, metric: str) -> list[Row]:
    return [row[metric] | {"size": int(row["variant"])} for row in curves if row["model"] == model]


def _line(drawing: Drawing, symbol: Symbol, rows: list[Row]) -> Spec:
    return drawing.mark(symbol, rows, x="size", y="value")


def _level(drawing: Drawing, symbol: Symbol, value: float) -> Spec:
    return drawing.mark(symbol, [{"value": value}], {"type": "rule"}, y="value")


def _range(drawing: Drawing, symbol: Symbol, ends: Sequence[float]) -> Spec:
    clear = {"fill": "transparent"} if symbol.hollow else None
    return drawing.mark(symbol, [{"low": ends[0], "high": ends[1]}], clear, y="low", y2="high")
