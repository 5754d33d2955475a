"""A user's file as bytes or as text."""

import math
from pathlib import Path

from frus_threats.errors import FrusError

MAX_BYTES = 200_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Whatever their names, these are no plain text. TextEdit saves RTF unless it is told not to.
SIGNATURES = {b"%PDF-": "a PDF", b"{\\rtf": "RTF", b"PK\x03\x04": "a Word document, a workbook or a zip archive"}


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FrusError(f"{path} cannot be read: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise FrusError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Split it.")
    return content


def decoded(content: bytes, name: object) -> str:
    from charset_normalizer import from_bytes

    if kind := next((kind for start, kind in SIGNATURES.items() if content.startswith(start)), None):
        raise FrusError(f"{name} is not plain text, but {kind}. Save it as plain text.")
    # The first that fits. The library's own choice may be Windows-1252 for UTF-8 that mixes scripts.
    fitting = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(fitting, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    if best is None:
        raise FrusError(f"{name} is not text in UTF-8, Windows-1252 or UTF-16. Save it as UTF-8.")
    if "\0" in (text := str(best)):
        raise FrusError(f"{name} is not text: it holds a NUL character. If it is UTF-16, save it as UTF-8.")
    return text
