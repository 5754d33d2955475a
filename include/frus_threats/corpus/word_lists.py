"""Reads the tables of words and names that ship in `names/`."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

_NAMES = Path(__file__).with_name("names")


@cache
def name_table(name: str) -> dict[str, Any]:
    """One of the YAML files in `names/`."""
    return yaml.load((_NAMES / f"{name}.yaml").read_bytes(), yaml.CSafeLoader)


def word_list(name: str) -> frozenset[str]:
    return frozenset(name_table("words")[name].split())
