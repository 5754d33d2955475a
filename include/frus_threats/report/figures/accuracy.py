"""How well a classifier ranks labelled sentences, and how true its probabilities are."""

import numpy as np
from scipy.stats import beta
from sklearn.metrics import precision_recall_curve

from frus_threats.report.figures.drawing import BLUE, GREY, INK, Drawing, Row, Symbol, numbers, panel
from frus_threats.report.figures.figure import Figure

CURVE = Symbol("At every threshold", "line", BLUE)
IN_USE = Symbol("At the threshold in use", "point", INK, "square")
CHANCE = Symbol("Chance", "line", GREY, dash=(1, 2))
BIN = Symbol("Sentences of like probability", "point", BLUE)
INTERVAL = Symbol("95% interval", "rule", BLUE)
PERFECT = Symbol("Perfect calibration", "line", GREY, dash=(5, 3))
# Narrow at the bottom, where nearly all sentences are.
CALIBRATION_EDGES = (0.02, 0.1, 0.25, 0.5, 0.75, 0.9)
SIDE = 250


def draw_accuracy(construct: str, model_id: str, predictions: list[Row]) -> Figure:
    truth, probability, predicted = (
        np.array([row[column] for row in predictions]) for column in ("value", "probability", "predicted")
    )
    drawing, hits = Drawing(), int(truth[predicted].sum())
    precision, recall, _ = precision_recall_curve(truth, probability, drop_intermediate=True)
    curve = [
        {"x": x, "y": y, "step": step}
        for step, (x, y) in enumerate(zip(recall.tolist(), precision.tolist(), strict=True))
    ]
    in_use = [{"x": hits / int(truth.sum()), "y": hits / int(predicted.sum())}] if predicted.any() else []
    ranking = [
        drawing.mark(CURVE, curve, {"interpolate": "step-after"}, x="x", y="y", order="step"),
        drawing.mark(IN_USE, in_use, x="x", y="y"),
        drawing.mark(CHANCE, [{"x": x, "y": float(truth.mean())} for x in (0, 1)], x="x", y="y"),
    ]
    places = np.digitize(probability, CALIBRATION_EDGES)
    bins = [_bin(truth[places == place], probability[places == place]) for place in np.unique(places)]
    calibration = [
        drawing.mark(BIN, bins, x="x", y="y"),
        drawing.mark(INTERVAL, bins, x="x", y="low", y2="high"),
        drawing.mark(PERFECT, [{"x": end, "y": end} for end in (0, 1)], x="x", y="y"),
    ]
    panels = [
        panel(layers, numbers(x, [0, 1]), numbers(y, [0, 1]), SIDE - 50, title, width=SIDE)
        for layers, x, y, title in (
            (ranking, "Recall", "Precision", "(a) Precision and recall"),
            (calibration, "Mean probability", "Share labelled positive", "(b) Calibration"),
        )
    ]
    return Figure(
        f"How well model {model_id} finds {construct}, in sealed documents",
        [{"hconcat": panels}],
        drawing,
        explanation="In (b) sentences are binned by probability, and the intervals take them as independent.",
    )


def _bin(truth: np.ndarray, probability: np.ndarray) -> Row:
    low, high = beta.interval(0.95, truth.sum() + 0.5, len(truth) - truth.sum() + 0.5)
    return {"x": float(probability.mean()), "y": float(truth.mean()), "low": float(low), "high": float(high)}
