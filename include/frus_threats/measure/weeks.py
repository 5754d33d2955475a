"""A collection's documents that are dated to the day, which regimes and forecasts count by week."""

from collections.abc import Iterator

import pandas as pd
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import PERIOD_STARTS, naming
from frus_threats.steps import Work
from frus_threats.steps.by_volume import Gathered, gather
from frus_threats.steps.parts import Tables

_IN_WEEKS = f"""
    CREATE TABLE in_weeks AS SELECT construct, volume, document, ordinal, date, sentences, expected
    FROM collections JOIN documents USING (volume, document) JOIN document_scores USING (volume, document)
    WHERE {PERIOD_STARTS["week"]} IS NOT NULL
"""
_DOCUMENTS = "SELECT * EXCLUDE document FROM in_weeks ORDER BY volume, construct, ordinal"


def gather_weeks(work: Work, **queries: str) -> Gathered:
    """`queries` give further tables, and may read `in_weeks`."""

    def read(files: DuckDBPyConnection) -> Tables:
        files.execute(_IN_WEEKS)
        return {name: files.sql(query).to_arrow_table() for name, query in {"documents": _DOCUMENTS, **queries}.items()}

    return gather(work, read)


def documents_in_weeks(work: Work, gathered: Gathered) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """Each construct's `naming`, with its documents in order of date."""
    rows = gathered.tables["documents"]
    for construct in sorted(pc.unique(rows["construct"]).to_pylist()):
        own = rows.filter(pc.equal(rows["construct"], construct)).drop_columns("construct")
        yield naming(work, construct), own.sort_by("date").to_pandas(date_as_object=False)
