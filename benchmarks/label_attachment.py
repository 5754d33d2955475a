"""Measures the share of each label file that finds its sentence, by document and fingerprint.

usage: python benchmarks/label_attachment.py [BEFORE]        (needs ../shared)

BEFORE is the table `sentences` from another version of the reader, as a Parquet file.
"""

import sys
from pathlib import Path

import duckdb
import pyarrow as pa
from reading import ROOT, SHARED, shared_volumes

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.tabulate import tabulate

FILES = [
    *(SHARED / "labels" / f"{name}.csv" for name in ("labels", "wide", "wide-enriched", "attribution")),
    *(ROOT / "include" / "labels" / f"{name}.csv" for name in ("extra", "extra-unsure")),
]
SHARES = """
    SELECT
        file,
        count(*) AS labels,
        round(100 * count(before.in_frame) / count(*), 2) AS "% attached before",
        round(100 * count(now.in_frame) / count(*), 2) AS "% attached now",
        round(100 * count(*) FILTER (now.in_frame) / count(*), 2) AS "% in the frame now"
    FROM labels
    LEFT JOIN (SELECT volume, document, fingerprint, max(in_frame) AS in_frame FROM earlier GROUP BY ALL) AS before
        USING (volume, document, fingerprint)
    LEFT JOIN (SELECT volume, document, fingerprint, max(in_frame) AS in_frame FROM sentences GROUP BY ALL) AS now
        USING (volume, document, fingerprint)
    GROUP BY file ORDER BY file
"""


def main(before: Path | None) -> None:
    columns = ["volume", "document", "fingerprint", "in_frame"]
    sentences = pa.concat_tables(
        tabulate(read_volume(*volume))["sentences"].select(columns) for volume in shared_volumes()
    )
    database = duckdb.connect()
    database.register("sentences", sentences)
    database.register("earlier", database.read_parquet(str(before)) if before else sentences[:0])
    database.execute(
        "CREATE TABLE labels AS SELECT parse_filename(filename) AS file, volume, document, fingerprint "
        "FROM read_csv(?, union_by_name = true, filename = true, all_varchar = true)",
        [list(map(str, FILES))],
    )
    print(database.sql(SHARES).df().to_string(index=False))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
