"""The first stage: several small networks whose answers are averaged, and its file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Self

import numpy as np

from frus_threats.attribution.calibration import Calibration
from frus_threats.attribution.candidates import CANDIDATES, Case
from frus_threats.attribution.network import Logits, batch_of, logits, word_layers
from frus_threats.tables.attributions import DOMAINS

_BATCH = 48


@dataclass(frozen=True)
class Model:
    words: list[str]
    vectors: np.ndarray
    # Those common enough in the labels to have a weight of their own. Any other is known by its features alone.
    actors: list[str]
    members: list[dict[str, np.ndarray]]
    calibration: Calibration

    @cached_property
    def numbers(self) -> tuple[dict[str, int], dict[str, int]]:
        """Of the words, and of the actors."""
        words, actors = ({name: number for number, name in enumerate(names)} for names in (self.words, self.actors))
        return words, actors

    @cached_property
    def _word_layers(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [word_layers(member, self.vectors) for member in self.members]

    def raw(self, cases: Sequence[Case], members: int | None = None) -> Logits:
        """The mean logits of the first few members, or of all."""
        used = list(zip(self.members, self._word_layers, strict=True))[:members]
        pairs, domains = np.zeros((len(cases), CANDIDATES, CANDIDATES)), np.zeros((len(cases), len(DOMAINS)))
        # Sentences of like length need little padding.
        order = sorted(range(len(cases)), key=lambda row: len(cases[row].words))
        for rows in map(list, batched(order, _BATCH, strict=False)):
            batch = batch_of([cases[row] for row in rows], *self.numbers)
            for member, layers in used:
                found = logits(member, [each.take(batch.words, axis=0) for each in layers], batch)
                pairs[rows] += found.pairs
                domains[rows] += found.domains
        return Logits(pairs / len(used), domains / len(used))

    def write(self, path: Path) -> None:
        arrays = {name: np.array(getattr(self, name)) for name in ("words", "actors")}
        arrays |= {"pair_calibration": self.calibration.pairs, "domain_calibration": self.calibration.domains}
        arrays |= {f"weights/{name}": np.stack([each[name] for each in self.members]) for name in self.members[0]}
        halves = {name: each.astype(np.float16) if each.dtype == np.float32 else each for name, each in arrays.items()}
        np.savez_compressed(path, allow_pickle=False, vectors=self.vectors.astype(np.float16), **halves)

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path) as file:
            stacked = {name[8:]: file[name].astype(np.float32) for name in file if name.startswith("weights/")}
            return cls(
                file["words"].tolist(),
                file["vectors"].astype(np.float32),
                file["actors"].tolist(),
                [dict(zip(stacked, member, strict=True)) for member in zip(*stacked.values(), strict=True)],
                Calibration(file["pair_calibration"], file["domain_calibration"]),
            )
