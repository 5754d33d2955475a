"""The real volumes of every era, for the checks of correspondents and mentions."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

from reading import shared_volumes

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.records import Volume

ERAS = ("before 1914", "1914-45", "later")
EXPECTED = Path(__file__).with_name("expected")


def era_of(volume: str) -> str:
    """By the first year in the volume's id."""
    year = int(volume[4:8])
    return ERAS[(year >= 1914) + (year > 1945)]


def read_volumes(only: set[str] | None = None) -> Iterator[Volume]:
    return (read_volume(volume, content) for volume, content in shared_volumes() if only is None or volume in only)


def draw_or_score(check: str, draw: Callable[[int], None], score: Callable[[Path], None]) -> None:
    parser = argparse.ArgumentParser(description=f"Scores the recorded draws of {check}, or prints a new one.")
    parser.add_argument("--draw", type=int, metavar="SEED")
    if (seed := parser.parse_args().draw) is not None:
        draw(seed)
    else:
        for recorded in sorted(EXPECTED.glob(f"{check}-*.csv")):
            score(recorded)
