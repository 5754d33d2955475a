"""What the pipeline holds and did: volumes, checks, the latest results, and the last refresh."""

from fastapi import APIRouter, Response

from frus_threats.measure.steps import series
from frus_threats.publishing.refreshes import noted_rows
from frus_threats.store import Store
from frus_threats.store.datasets import ATTRIBUTIONS, CHOSEN, COLLECTIONS, CORPUS, SCORES, Dataset
from frus_threats.web.page_context import PageContext

router = APIRouter()

METRICS = ("accuracy", "precision", "recall", "f1", "average_precision")
# The others, which vary one setting each, are in the report.
EXPERIMENTS = {
    "paper_cv": "The paper’s models, under 10-fold cross-validation",
    "sealed": "The model in use, on sealed documents",
    "sealed_people": "The same, on people’s labels alone",
}


@router.get("/status")
def status(context: PageContext) -> Response:
    rows = context.snapshot.rows
    results = rows(
        """
        SELECT experiment, construct, collection, model, max(finished_at) AS finished_at,
               list({'metric': metric, 'value': value, 'low': low, 'high': high}) AS metrics
        FROM latest_results
        WHERE fold IS NULL AND list_contains(?, experiment)
        GROUP BY experiment, construct, collection, model, variant
        ORDER BY construct <> 'threat', construct, collection, model
        """,
        [list(EXPERIMENTS)],
    )
    checks = rows(
        """
        SELECT name, count(*) FILTER (outcome = 'passed') AS passed, count(*) FILTER (outcome = 'warned') AS warned,
               count(*) FILTER (outcome = 'failed') AS failed, max(observed) AS worst, max(allowed) AS allowed
        FROM checks GROUP BY name ORDER BY failed DESC, warned DESC, name
        """
    )
    logged = rows("FROM refreshes QUALIFY row_number() OVER (PARTITION BY step ORDER BY finished_at DESC) = 1")
    latest = {row["step"]: row for row in (*logged, *noted_rows(context.snapshot.records.values()))}
    steps = sorted(latest.values(), key=lambda row: row["finished_at"])
    return context.page(
        "status.html",
        status=context.status,
        stages=_stages(context.store),
        results=results,
        experiments=EXPERIMENTS,
        metrics=METRICS,
        checks=checks,
        steps=steps,
    )


def _stages(store: Store) -> list[tuple[str, int, int]]:
    """How far the chosen model has come: each stage, with the parts done and all parts. It need not be in use yet."""
    model = CHOSEN.get(store)

    def count(made: Dataset, parts: Dataset) -> tuple[int, int]:
        wanted = {name.rpartition("/")[2] for name in store.names(parts.prefix)}
        done = {name.rpartition("/")[2] for name in store.names(made.name(model.key))} if model else set()
        return len(done & wanted), len(wanted)

    return [
        ("Volumes scored", *count(SCORES, CORPUS)),
        ("Volumes read for who fears whom", *count(ATTRIBUTIONS, CORPUS)),
        ("Collections with their series", *count(series.writes, COLLECTIONS)),
    ]
