"""The rows of a sheet of data in any format: those of a spreadsheet, JSON lines and Parquet."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.sheets.reading import Row, as_text, column_name, named_rows, read_table
from frus_threats.text_files import MAX_BYTES, decoded, read_bytes

JSON_ENDINGS = (".jsonl", ".ndjson", ".json")
SHEET_ENDINGS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", *JSON_ENDINGS)


def read_rows(path: Path, wanted: Collection[str], faults: dict[int, str]) -> list[Row]:
    """The rows of a sheet that has one of the `wanted` columns. Those that cannot be read go to `faults`."""
    content = read_bytes(path)
    if content.startswith(b"PAR1"):
        records = _parquet_records(content, path)
    elif path.suffix.lower() in JSON_ENDINGS:
        records = _json_records(decoded(content, path), path, faults)
    else:
        return named_rows(read_table(content, path, wanted, faults))
    return [Row(number, {column_name(name): _cell(record[name]) for name in record}) for number, record in records]


def _parquet_records(content: bytes, path: Path) -> Iterator[tuple[int, Mapping]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    number = size = 0
    try:
        for batch in pq.ParquetFile(pa.BufferReader(content)).iter_batches(1000):
            if (size := size + batch.nbytes) > MAX_BYTES:
                raise FrusError(f"{path} holds more than {MAX_BYTES // 1_000_000} MB. Split it.")
            yield from enumerate(batch.to_pylist(), number + 1)
            number += len(batch)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise FrusError(f"{path} cannot be read as Parquet: {error}") from error


def _json_records(text: str, path: Path, faults: dict[int, str]) -> Iterator[tuple[int, Mapping]]:
    if text.lstrip().startswith("["):
        try:
            values = list(enumerate(json.loads(text), 1))
        except (ValueError, RecursionError) as error:
            raise FrusError(f"{path} cannot be read as JSON: {error}.") from error
    else:
        lines = enumerate((line.strip().rstrip(",") for line in re.split("\r\n?|\n", text)), 1)
        values = [(number, _json_line(line)) for number, line in lines if line and not line.startswith("```")]
    for number, value in values:
        if isinstance(value, dict):
            yield number, value
        else:
            faults[number] = 'is not a whole JSON object, such as {"date": "1961-06-04", "text": "..."}.'


def _json_line(line: str) -> object:
    try:
        return json.loads(line, strict=False)
    except ValueError, RecursionError:
        return None


def _cell(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list):
        return "\n\n".join(map(_cell, value))
    if isinstance(value, dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    # JSON can hold half of an emoji, which no other format can.
    raw = value if isinstance(value, bytes) else as_text(value).encode(errors="replace")
    return raw.decode(errors="replace").replace("\0", "").strip()
