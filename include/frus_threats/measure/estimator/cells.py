"""Pooling a query's sentences inside DuckDB, so that millions of them never reach Python.

A unit is the sentences of one document that have the same covariates and groups. A cell is those of a unit whose
scores are within one of each other in log odds. A labelled sentence is a cell by itself.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.errors import FrusError
from frus_threats.measure.estimator import terms
from frus_threats.store.query import literal

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator

SENTENCE = ["volume", "document", "position"]
SUMS = ["label", "sentences", "weight", "weight_squared", "stated", "probability", "attributed"]
# Decimals add up to the same total in any order, so the same inputs give the same digits.
EXACT = "DECIMAL(18, 14)"
# The names that this adds begin with two underscores, so that none clashes with a group's.
# Given a chain of inner joins, DuckDB may match two tables on position alone, which is quadratic. So the sentences are
# chosen first, and the joins to them are outer ones.
QUERY = """
    WITH __chosen AS MATERIALIZED ({sentences}
    ), {weights} __sentences AS (
        SELECT volume, document, {groups} __labels.label AS __label, {probability} AS __probability,
            coalesce({member}::INTEGER, {weight})::DOUBLE AS __weight, {weight}::DOUBLE AS __stated,
            {member} IS NOT NULL AS __attributed, {agency} AS __agency, {side} AS __side
        FROM __chosen {joins}
        LEFT JOIN __labels USING (volume, document, position)
        LEFT JOIN voices AS __voice USING (volume, document, position)
    ), __cells AS (
        SELECT volume, document, {keys} __agency, __side, coalesce(__label, -1) AS __label,
            count(*) AS __sentences, sum(__weight::{exact})::DOUBLE AS __weight,
            sum((__weight * __weight)::{exact})::DOUBLE AS __weight_squared,
            sum(__stated::{exact})::DOUBLE AS __stated,
            sum((__probability * __stated)::{exact})::DOUBLE / greatest(sum(__stated::{exact})::DOUBLE, 1e-30)
                AS __probability,
            bool_and(__attributed) AS __attributed
        FROM __sentences
        GROUP BY volume, document, {keys} __agency, __side, __label,
            floor(ln(greatest(__probability, 1e-4) / greatest(1 - __probability, 1e-3)))
    ), __units AS (
        SELECT volume, document, {keys} __agency, __side, {lists} FROM __cells GROUP BY ALL
    )
    SELECT __units.*, {covariates}, coalesce(frame.{chance}, 0) AS __inclusion,
        coalesce(frame.left_out, 0) AS __left_out, frame.sentences AS __document_sentences
    FROM __units JOIN ({documents}) AS known USING (volume, document)
    LEFT JOIN (
        SELECT * FROM label_coverage JOIN document_scores USING (construct, volume, document)
        WHERE construct = {construct}
    ) AS frame USING (volume, document)
    ORDER BY volume, document, {keys} __agency, __side
"""


class Cells(NamedTuple):
    # For each unit: its volume, document and groups.
    groups: pd.DataFrame
    # For each unit: the error model's covariates, and its place in the sampling frame.
    units: pd.DataFrame
    # For each cell: its `unit`, its row of the estimator's labels or -1, and its sums. `weight` is 0 or 1
    # where a label has `attributed` the sentence, and is otherwise as `stated`.
    cells: pd.DataFrame


def read_cells(
    estimator: Estimator,
    files: DuckDBPyConnection,
    sentences: str,
    parameters: Sequence[object] | Mapping[str, object],
    weights: str | None = None,
) -> Cells:
    construct = literal(estimator.construct)
    given = _columns(files, sentences, parameters, SENTENCE)
    shared = _columns(files, weights, (), [*SENTENCE, "weight"]) if weights else []
    sources = {name: "__chosen" for name in given if name not in (*SENTENCE, "probability")}
    sources |= {name: "__weights" for name in shared if name not in (*SENTENCE, "weight", "member")}
    joins = ["JOIN __weights USING (volume, document, position)"] if weights else []
    if "probability" not in given:
        joins += [
            f"LEFT JOIN (FROM scores WHERE construct = {construct}) AS __scores USING (volume, document, position)"
        ]
    probability = "__chosen.probability" if "probability" in given else "__scores.probability"
    query = QUERY.format(
        sentences=sentences,
        weights=f"__weights AS MATERIALIZED ({weights}\n)," if weights else "",
        joins="\n".join(joins),
        groups="".join(f"{source}.{_quoted(name)}, " for name, source in sources.items()),
        keys="".join(f"{_quoted(name)}, " for name in sources),
        probability=f"{probability}::DOUBLE",
        weight="__weights.weight" if weights else "1",
        member="__weights.member" if "member" in shared else "NULL",
        exact=EXACT,
        agency=terms.AGENCY,
        side=terms.SIDE,
        lists=", ".join(f"list(__{name}) AS __{name}" for name in SUMS),
        covariates=", ".join(f"known.{name} AS __{name}" for name in ("archive", "month", "kind", "context")),
        chance="people_inclusion_probability" if estimator.people_only else "inclusion_probability",
        documents=terms.DOCUMENT_COVARIATES.format(construct=construct),
        construct=construct,
    )
    labels = estimator.labels[SENTENCE].astype({"position": int}).reset_index(names="label")
    files.register("__labels", labels)
    try:
        found = files.sql(query, params=parameters or None).to_arrow_table().combine_chunks()
    finally:
        files.unregister("__labels")
    cells = pd.DataFrame({name: pc.list_flatten(found[f"__{name}"]).to_numpy() for name in SUMS})
    cells["unit"] = pc.list_parent_indices(found["__label"]).to_numpy()
    cells = cells.sort_values(["unit", "label", "probability"], ignore_index=True)
    rows = found.drop_columns([f"__{name}" for name in SUMS]).to_pandas(date_as_object=False)
    groups = ["volume", "document", *sources]
    units = rows.drop(columns=list(sources)).rename(columns=lambda name: name.removeprefix("__"))
    return Cells(rows[groups], units, cells)


def _columns(
    files: DuckDBPyConnection, query: str, parameters: Sequence[object] | Mapping[str, object], needed: list[str]
) -> list[str]:
    names = [row[0] for row in files.execute(f"DESCRIBE FROM ({query}\n)", parameters).fetchall()]
    if missing := [name for name in needed if name not in names]:
        raise FrusError(f"The query to estimate from has no column {', '.join(missing)}.")
    return names


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
