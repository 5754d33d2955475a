"""The section on the model that made the scores."""

from typing import Any

from duckdb import DuckDBPyConnection

from frus_threats.models.baselines import NAMES
from frus_threats.report.figures.accuracy import draw_accuracy
from frus_threats.report.formats import by_metric, file_name, rows
from frus_threats.report.gallery import Gallery
from frus_threats.store.query import literal

TITLE = "Model card"
ERRORS_OF_EACH_KIND = 5
RECENT_DECISIONS = 12
PREDICTIONS = "FROM sealed_predictions WHERE model_id = ? AND construct = ?"
WORST_ERRORS = f"""
    SELECT volume, document, value, probability, text, url
    FROM (FROM sentences WHERE volume IN ({{volumes}}))
    JOIN ({PREDICTIONS} AND predicted <> (value = 1)) USING (volume, document, position, fingerprint)
    JOIN documents USING (volume, document)
    QUALIFY row_number() OVER (PARTITION BY value ORDER BY abs(value - probability) DESC, fingerprint)
        <= {ERRORS_OF_EACH_KIND}
    ORDER BY value, abs(value - probability) DESC
"""


def describe(files: DuckDBPyConnection, figures: Gallery) -> dict[str, Any]:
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


def _sealed(files: DuckDBPyConnection, figures: Gallery, model_id: str, construct: str) -> dict[str, Any]:
    results = rows(
        files,
        """FROM results WHERE experiment LIKE 'sealed%' AND variant = ? AND construct = ? AND fold IS NULL
        QUALIFY rank() OVER (ORDER BY finished_at DESC) = 1
        ORDER BY collection <> 'all', collection, experiment,
            list_position(['svm', 'naive_bayes', 'always_no'], model) NULLS FIRST""",
        model_id,
        construct,
    )
    predictions = rows(files, PREDICTIONS, model_id, construct)
    # Named, so that no other volume's text is read.
    volumes = ", ".join(map(literal, {row["volume"] for row in predictions}))
    errors = rows(files, WORST_ERRORS.format(volumes=volumes), model_id, construct) if volumes else []
    positives = sum(row["value"] for row in predictions)
    name = file_name("model", construct)
    return {
        "results": by_metric(results, "experiment", "collection", "model"),
        "sealed_labels": len(predictions),
        "model_labelled": sum(row["coder_kind"] == "model" for row in predictions),
        "errors": errors,
        "curves": figures.add(name, draw_accuracy(construct, model_id, predictions)) if positives else None,
    }
