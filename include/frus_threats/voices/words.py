"""The lists of speech.yaml."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def _lists() -> dict[str, Any]:
    return yaml.load(Path(__file__).with_name("speech.yaml").read_bytes(), yaml.CSafeLoader)


def speech_words(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


def in_full(title: str) -> str:
    """ "Foreign Minister" for "FonMin"."""
    return _lists()["short_titles"].get(title, title)
