"""Every table and view of the database, declared once."""

import re

from frus_threats.tables import (
    actors,
    attributions,
    corpus,
    dyads,
    effects,
    error_model,
    evaluation,
    labels,
    measure,
    models,
    operations,
    own,
    regimes,
    voices,
)
from frus_threats.tables.declare import Table

GROUPS: dict[str, tuple[Table, ...]] = {
    "Corpus": corpus.TABLES,
    "Your own documents and events": own.TABLES,
    "Actors": (*actors.TABLES, *voices.TABLES),
    "Labels": labels.TABLES,
    "Evaluation": evaluation.TABLES,
    "Models and scores": models.TABLES,
    "Who fears whom": (*attributions.TABLES, *dyads.TABLES),
    "The error model": error_model.TABLES,
    "Regimes and forecasts": regimes.TABLES,
    "Measurements": (*measure.TABLES, *effects.TABLES),
    "Operations": operations.TABLES,
}
TABLES: dict[str, Table] = {table.name: table for group in GROUPS.values() for table in group}


def tables_named_in(sql: str) -> set[str]:
    return TABLES.keys() & re.findall(r"\b(?:FROM|JOIN)\s+(\w+)", sql)
