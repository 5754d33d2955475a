"""The section on the model that made the scores."""

from functools import partial
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection
from matplotlib.figure import Figure
from scipy.stats import beta
from sklearn.metrics import precision_recall_curve

from frus_threats.models.baselines import NAMES
from frus_threats.report.figures import BLUE, GREY, Figures
from frus_threats.report.formats import by_metric, file_name, rows

TITLE = "Model card"
ERRORS_OF_EACH_KIND = 5
RECENT_DECISIONS = 12
# Narrow at the bottom, where nearly all sentences are.
CALIBRATION_EDGES = (0.02, 0.1, 0.25, 0.5, 0.75, 0.9)


def describe(files: DuckDBPyConnection, figures: Figures) -> dict[str, Any]:
    in_use = rows(files, "FROM model_in_use")
    classifiers = rows(
        files, "FROM models SEMI JOIN model_in_use USING (model_id) ORDER BY construct <> 'threat', construct"
    )
    return {
        "names": NAMES,
        "in_use": in_use[0] if in_use else None,
        "classifiers": [{**row, **_sealed(files, figures, row["model_id"], row["construct"])} for row in classifiers],
        "decisions": rows(files, f"FROM models ORDER BY decided_at DESC, model_id, construct LIMIT {RECENT_DECISIONS}"),
    }


def _sealed(files: DuckDBPyConnection, figures: Figures, model_id: str, construct: str) -> dict[str, Any]:
    results = rows(
        files,
        """FROM results WHERE experiment LIKE 'sealed%' AND variant = ? AND construct = ? AND fold IS NULL
        QUALIFY rank() OVER (ORDER BY finished_at DESC) = 1
        ORDER BY collection <> 'all', collection, experiment,
            list_position(['svm', 'naive_bayes', 'always_no'], model) NULLS FIRST""",
        model_id,
        construct,
    )
    labels = "FROM sealed_predictions WHERE model_id = ? AND construct = ?"
    predictions = rows(files, labels, model_id, construct)
    errors = rows(
        files,
        f"""SELECT volume, document, value, probability, text, url
        FROM ({labels}) JOIN sentences USING (volume, document, position, fingerprint)
        JOIN documents USING (volume, document)
        WHERE predicted <> (value = 1)
        QUALIFY row_number() OVER (PARTITION BY value ORDER BY abs(value - probability) DESC, fingerprint)
            <= {ERRORS_OF_EACH_KIND}
        ORDER BY value, abs(value - probability) DESC""",
        model_id,
        construct,
    )
    positives = sum(row["value"] for row in predictions)
    name = file_name("model", construct)
    return {
        "results": by_metric(results, "experiment", "collection", "model"),
        "sealed_labels": len(predictions),
        "model_labelled": sum(row["coder_kind"] == "model" for row in predictions),
        "errors": errors,
        "curves": figures.draw(name, partial(_curves, f"{construct}, by model {model_id}", predictions), 3.5)
        if positives
        else None,
    }


def _curves(title: str, predictions: list[dict[str, Any]], figure: Figure) -> None:
    truth, probability, predicted = (
        np.array([row[column] for row in predictions]) for column in ("value", "probability", "predicted")
    )
    ranking, calibration = figure.subplots(1, 2)
    precision, recall, _ = precision_recall_curve(truth, probability)
    ranking.step(recall, precision, where="post", color=BLUE, label="At every threshold")
    if predicted.any():
        found = truth[predicted].sum()
        ranking.plot(
            found / truth.sum(), found / predicted.sum(), "o", color="black", ms=5, label="At the threshold in use"
        )
    ranking.axhline(truth.mean(), color=GREY, linestyle=":", label="Chance")
    ranking.set(title="(a) Precision and recall", xlabel="Recall", ylabel="Precision")

    bins = np.digitize(probability, CALIBRATION_EDGES)
    calibration.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=0.8, label="Perfect calibration")
    for members in (bins == number for number in np.unique(bins)):
        mean, count, positives = probability[members].mean(), members.sum(), truth[members].sum()
        calibration.vlines(mean, *beta.interval(0.95, positives + 0.5, count - positives + 0.5), color=BLUE)
        calibration.plot(mean, positives / count, "o", color=BLUE)
    calibration.set(title="(b) Calibration", xlabel="Mean probability", ylabel="Share labelled positive")
    for axes in (ranking, calibration):
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    figure.suptitle(title, x=0.005, ha="left")
    figure.legend(loc="outside lower center", ncols=4)
