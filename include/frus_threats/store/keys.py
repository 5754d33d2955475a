"""Keys that say what an output was made from."""

import hashlib
import json
from functools import cache
from typing import TYPE_CHECKING

from frus_threats.files import sha256
from frus_threats.settings import PACKAGE

if TYPE_CHECKING:
    import pandas as pd


def digest(*inputs: object) -> str:
    """A short hash of plain values: strings, numbers, and lists and dicts of them."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:16]


def rows_digest(rows: pd.DataFrame) -> str:
    from pandas.util import hash_pandas_object

    return hashlib.sha256(hash_pandas_object(rows, index=False).to_numpy().tobytes()).hexdigest()[:16]


@cache
def code_version(*patterns: str) -> str:
    """A hash of the package's files that match glob patterns, such as "corpus/*.py"."""
    files = sorted(file for pattern in patterns for file in PACKAGE.glob(pattern))
    if not files:
        raise ValueError(f"No file of the package matches {patterns}.")
    return digest([sha256(file) for file in files])
