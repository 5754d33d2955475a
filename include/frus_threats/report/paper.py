"""The section that sets the paper beside its reproduction."""

from collections import Counter
from typing import Any

from duckdb import DuckDBPyConnection

from frus_threats.models.baselines import NAMES
from frus_threats.models.paper.claims import ABOVE_ZERO
from frus_threats.models.paper.sample import DEFAULT_COLLECTION
from frus_threats.report import paper_figures
from frus_threats.report.figures.figure import Figure
from frus_threats.report.formats import by_metric, file_name, rows
from frus_threats.report.gallery import Drawn, Gallery

TITLE = "The paper, reproduced"
ERRORS_OF_EACH_KIND = 8
SETTINGS = {
    "paper_min_count": "Minimum count",
    "paper_class_weights": "Class weights",
    "paper_penalty": "Penalty",
    "paper_tfidf": "tf-idf",
    "paper_ngrams": "n-grams",
    "paper_stop_words": "Stop words",
    "paper_threshold": "Decision threshold",
}


def describe(files: DuckDBPyConnection, figures: Gallery) -> dict[str, Any]:
    runs = rows(
        files,
        """SELECT run_id, collection, construct, count(*) AS labels, sum(value) AS positives,
            count(*) FILTER (coder_kind = 'model') AS model_labelled,
            (SELECT max(finished_at) FROM results WHERE results.run_id = p.run_id) AS finished_at
        FROM paper_predictions p WHERE folds = 'plain' AND model = 'svm' GROUP BY run_id, collection, construct
        ORDER BY construct <> 'threat', collection <> ?, construct, collection""",
        DEFAULT_COLLECTION,
    )
    sizes = rows(files, "FROM paper_collections ORDER BY paper_documents IS NULL, collection, volume")
    nightly = "FROM latest_results WHERE experiment = 'paper_cv' AND fold IS NULL"
    return {
        "names": NAMES,
        "collections": [row for row in sizes if not row["volume"]],
        "volumes": [row for row in sizes if row["volume"]],
        "runs": [{**run, **_run(files, figures, run)} for run in runs],
        "nightly": by_metric(rows(files, nightly), "collection", "model"),
    }


def _run(files: DuckDBPyConnection, figures: Gallery, run: dict[str, Any]) -> dict[str, Any]:
    def of_run(table: str, rest: str = "") -> list[dict[str, Any]]:
        return rows(files, f"FROM {table} WHERE run_id = ? {rest}", run["run_id"])

    def draw(name: str, figure: Figure) -> Drawn:
        return figures.add(file_name(run["collection"], run["construct"], name), figure)

    results = by_metric(of_run("results", "AND fold IS NULL"), "experiment", "collection", "variant", "model")
    differences = by_metric(of_run("paper_differences"), "experiment", "collection", "variant", "model", "baseline")
    claims = of_run("paper_claims", "ORDER BY number")
    changes = {(row["experiment"], row["variant"], row["model"]): row for row in differences}
    variants = [
        {**row, "setting": setting, "change": changes[experiment, row["variant"], row["model"]]}
        for experiment, setting in SETTINGS.items()
        for row in _of(results, experiment)
        if (experiment, row["variant"]) != ("paper_min_count", "2")
    ]
    curves = sorted(_of(results, "paper_holdout"), key=lambda row: int(row["variant"]))
    stems: dict[str, list[dict[str, Any]]] = {}
    for row in of_run("paper_stems", "ORDER BY rank"):
        stems.setdefault(row["ranking"], []).append(row)
    worst = f"""AND folds = 'grouped' AND model = 'svm'
        QUALIFY row_number() OVER (PARTITION BY value ORDER BY abs(score) DESC, fingerprint) <= {ERRORS_OF_EACH_KIND}
        ORDER BY value, abs(score) DESC"""
    return {
        "claims": [{**claim, "holds_if": _range(claim["at_least"], claim["at_most"])} for claim in claims],
        "verdicts": Counter(claim["verdict"] for claim in claims),
        "numbers": of_run("paper_numbers", "ORDER BY number"),
        "folds": _of(results, "paper_folds"),
        "fold_differences": _of(differences, "paper_folds"),
        "variants": variants,
        "stems": stems,
        "transfer": sorted(_of(results, "paper_transfer"), key=lambda row: (row["collection"], row["variant"])),
        "transfer_differences": _of(differences, "paper_transfer"),
        "later_years": _of(results, "paper_later_years"),
        "later_differences": _of(differences, "paper_later_years"),
        "errors": of_run("paper_errors", worst),
        "figure_1": draw("figure-1-errors", paper_figures.errors(curves)),
        "figure_2": draw("figure-2-threats-found", paper_figures.threats_found(curves)),
        "figure_3": draw("figure-3-f1", paper_figures.f1(curves)),
        "figure_settings": draw("settings", paper_figures.settings(variants)),
    }


def _of(results: list[dict[str, Any]], experiment: str) -> list[dict[str, Any]]:
    return [row for row in results if row["experiment"] == experiment]


def _range(at_least: float | None, at_most: float | None) -> str:
    if at_most is None:
        text = "> 0" if at_least == ABOVE_ZERO else f"≥ {at_least:g}"
    elif at_least is None:
        text = f"≤ {at_most:g}"
    else:
        text = f"= {at_most:g}" if at_least == at_most else f"{at_least:g} to {at_most:g}"
    return text.replace("-", "−")
