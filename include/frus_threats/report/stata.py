"""Stata's file format 118, as in `help dta`. pandas writes it row by row, which takes minutes for the whole archive."""

import struct
from collections.abc import Mapping
from itertools import accumulate, starmap
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

LABEL_LENGTH = 80
# Stata pads text to the longest in its column, unless the column is of the type strL.
LONGEST_PADDED_TEXT, STRL = 60, 32768
# Each numeric type's code, its display format, and the value that stands for a missing one.
NUMBERS = {
    "<i1": (65530, "%8.0g", 101),
    "<i4": (65528, "%12.0g", 2_147_483_621),
    "<f4": (65527, "%9.0g", 2.0**127),
    "<f8": (65526, "%10.0g", 2.0**1023),
}
DAYS_FROM_1960_TO_1970, MILLISECONDS_A_DAY = 3653, 86_400_000

# A type's code, a display format, and the cells.
type Variable = tuple[int, str, np.ndarray]


def write_dta(rows: pa.Table, path: Path, label: str, labels: Mapping[str, str]) -> None:
    """`label` describes the table, and `labels` its columns."""
    long_texts: list[tuple[int, int, bytes]] = []
    variables = [_variable(each.combine_chunks(), number, long_texts) for number, each in enumerate(rows.columns, 1)]
    codes, formats, cells = zip(*variables, strict=True)
    title, count = label[:LABEL_LENGTH].encode(), len(codes)
    header = {
        **{"release": b"118", "byteorder": b"LSF", "K": struct.pack("<H", count), "N": struct.pack("<Q", len(rows))},
        **{"label": struct.pack("<H", len(title)) + title, "timestamp": b"\0"},
    }
    sections = {
        "variable_types": struct.pack(f"<{count}H", *codes),
        "varnames": _padded(rows.column_names, 129),
        "sortlist": bytes(2 * count + 2),
        "formats": _padded([*formats], 57),
        "value_label_names": bytes(129 * count),
        "variable_labels": _padded([labels.get(name, "")[:LABEL_LENGTH] for name in rows.column_names], 321),
        "characteristics": b"",
        "data": np.rec.fromarrays(cells).tobytes(),
        "strls": b"".join(
            b"GSO%b%b\0" % (struct.pack("<IQBI", column, row, 130, len(text) + 1), text)
            for row, column, text in sorted(long_texts)
        ),
        "value_labels": b"",
    }
    start = b"<stata_dta>" + _tagged("header", b"".join(starmap(_tagged, header.items())))
    rest = [*starmap(_tagged, sections.items()), b"</stata_dta>"]
    # The map has the place of the file's start, of itself, of each later section, and of the file's end.
    places = accumulate([len(start), len(_tagged("map", bytes(14 * 8))), *map(len, rest)], initial=0)
    with path.open("wb") as file:
        file.writelines([start, _tagged("map", struct.pack("<14Q", *places)), *rest])


def _variable(column: pa.Array, number: int, long_texts: list[tuple[int, int, bytes]]) -> Variable:
    if column.type == pa.string():
        # Stata's missing text is the empty one.
        return _text(column.fill_null("").cast(pa.binary()).dictionary_encode(), number, long_texts)
    if pa.types.is_date(column.type):
        return _number(pc.add(column.cast(pa.int32()), DAYS_FROM_1960_TO_1970), "<i4", "%td")
    if pa.types.is_timestamp(column.type):
        milliseconds = pc.divide(column.cast(pa.int64()), 1000)
        return _number(pc.add(milliseconds, DAYS_FROM_1960_TO_1970 * MILLISECONDS_A_DAY), "<f8", "%tc")
    if column.type == pa.bool_():
        return _number(column, "<i1")
    if pa.types.is_integer(column.type) and (pc.max(pc.abs(column)).as_py() or 0) < NUMBERS["<i4"][2]:
        return _number(column, "<i4")
    return _number(column, "<f4" if column.type == pa.float32() else "<f8")


def _number(column: pa.Array, kind: str, shown_as: str = "") -> Variable:
    code, usual, missing = NUMBERS[kind]
    values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return code, shown_as or usual, np.where(np.isfinite(values), values, missing).astype(kind)


def _text(coded: pa.DictionaryArray, number: int, long_texts: list[tuple[int, int, bytes]]) -> Variable:
    texts, which = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    if (width := max(map(len, texts), default=0) or 1) <= LONGEST_PADDED_TEXT:
        return width, f"%{width}s", np.array(texts, f"S{width}")[which]
    # A cell names the column and row in which its text first stands, or is 0 if it is empty.
    first = np.unique(which, return_index=True)[1] + 1
    long_texts += [(row, number, text) for row, text in zip(first.tolist(), texts, strict=True) if text]
    return STRL, "%9s", np.where([*map(bool, texts)], number + (first << 16), 0).astype("<u8")[which]


def _padded(texts: list[str], width: int) -> bytes:
    return b"".join(text.encode().ljust(width, b"\0") for text in texts)


def _tagged(name: str, content: bytes) -> bytes:
    return b"<%b>%b</%b>" % (name.encode(), content, name.encode())
