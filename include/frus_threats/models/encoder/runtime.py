"""Running the quantized encoder with ONNX Runtime."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from frus_threats.models.encoder.recipe import MAX_TOKENS
from frus_threats.parallel import map_in_threads

MODEL_FILE, TOKENIZER_FILE = "encoder.onnx", "tokenizer.json"
BATCH_TOKENS = 512
OVERLAP = 32


def load_tokenizer(folder: Path) -> Tokenizer:
    return parse_tokenizer((folder / TOKENIZER_FILE).read_text("utf-8"))


def parse_tokenizer(definition: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(definition)
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS, stride=OVERLAP)
    return tokenizer


def windows(tokenizer: Tokenizer, text: str) -> list[list[int]]:
    """A text's tokens. A long text comes as several overlapping windows, which leave nothing out."""
    first = tokenizer.encode(text)
    return [window.ids for window in (first, *first.overflowing)]


def load_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A batch for each thread scales better than threads within a batch, above all on a busy machine.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def run_by_length(
    lengths: Sequence[int], run: Callable[[list[int]], list[np.ndarray]], threads: int
) -> list[np.ndarray]:
    """The outputs of `run`, which is given the indices of each batch, in the order of `lengths`."""
    # Only equal lengths share a batch. With no padding, no sentence can affect another's score.
    by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[length].append(index)
    batches = [
        indices[start : start + BATCH_TOKENS // length]
        for length, indices in by_length.items()
        for start in range(0, len(indices), BATCH_TOKENS // length)
    ]
    outputs = map_in_threads(run, batches, threads)
    order = np.argsort(np.concatenate(batches))
    return [np.concatenate(parts)[order] for parts in zip(*outputs, strict=True)]


class Encoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self.tokenizer = load_tokenizer(folder)
        self._folder, self._threads = folder, threads

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        """Loaded late, since a volume whose outputs are all kept needs only the tokenizer."""
        return load_session(self._folder / MODEL_FILE)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each of one or more texts: its logits, then the principal components of its embedding.

        Of a long text's windows, the one with the highest logit speaks for it.
        """
        by_text = [windows(self.tokenizer, text) for text in texts]
        logits, components = self._run([window for text in by_text for window in text])
        highest, starts = logits.max(axis=1), np.cumsum([0, *map(len, by_text)])
        best = [
            start + highest[start : start + len(text)].argmax() for start, text in zip(starts, by_text, strict=False)
        ]
        return np.hstack([logits, components])[best].astype(np.float16)

    def _run(self, sequences: list[list[int]]) -> list[np.ndarray]:
        session = self._session

        def run(batch: list[int]) -> list[np.ndarray]:
            return session.run(None, {"tokens": np.array([sequences[index] for index in batch], np.int64)})

        return run_by_length([len(tokens) for tokens in sequences], run, self._threads)
