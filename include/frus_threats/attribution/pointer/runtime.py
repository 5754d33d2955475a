"""Running the second stage with ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from frus_threats.attribution.candidates import Case
from frus_threats.attribution.network import Logits
from frus_threats.attribution.pointer.inputs import inputs_of, spelt
from frus_threats.models.encoder.runtime import load_session, load_tokenizer, run_by_length


class SecondStage:
    def __init__(self, path: Path, threads: int) -> None:
        self._session, self._tokenizer, self._threads = load_session(path), load_tokenizer(path.parent), threads

    def raw(self, cases: Sequence[Case]) -> Logits:
        given = [spelt(case, self._tokenizer) for case in cases]
        lengths = [len(each.tokens) for each in given]

        def run(batch: list[int]) -> list[np.ndarray]:
            return self._session.run(None, inputs_of([given[row] for row in batch], lengths[batch[0]])._asdict())

        return Logits(*run_by_length(lengths, run, self._threads))
