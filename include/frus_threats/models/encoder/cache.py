"""Encoder outputs are kept, so that no text goes through the same encoder twice."""

import hashlib
import io
import logging
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from frus_threats.errors import FrusError
from frus_threats.models.encoder.casing import in_mixed_case, lacks_case
from frus_threats.models.shipped import files as shipped
from frus_threats.store import Store
from frus_threats.store.datasets import ENCODED, ENCODERS

if TYPE_CHECKING:
    from frus_threats.models.encoder.runtime import Encoder

log = logging.getLogger(__name__)
# The shelf of the labelled sentences. Each volume has a shelf of its own.
LABELS = "labels"
CHUNK = 8000
# Encoding the archive takes hours, so no hash of the code decides that. Raise this when the outputs change.
OUTPUTS_VERSION = 1


def text_keys(texts: Iterable[str]) -> np.ndarray:
    return np.frombuffer(b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts), "<u8")


def packed(**arrays: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


class OutputCache:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._encoders: dict[str, Encoder] = {}

    def of(self, encoder_id: str, texts: Sequence[str], shelf: str | None) -> np.ndarray:
        """The outputs for one or more texts. New ones are put on `shelf`; with None, nothing is read or kept."""
        if any(map(lacks_case, texts)):
            # Outputs are kept by the text that the encoder reads.
            texts = in_mixed_case(self._encoder(encoder_id).tokenizer, texts)
        if shelf is None:
            return self._encoder(encoder_id).encode(texts)
        keys = text_keys(texts).tolist()
        own = self._read(encoder_id, shelf)
        labelled = own if shelf == LABELS else self._read(encoder_id, LABELS)
        missing = [
            *{
                key: text for key, text in zip(keys, texts, strict=True) if key not in own and key not in labelled
            }.items()
        ]
        # Chunks of like length fill their batches.
        missing.sort(key=lambda item: len(item[1]))
        for start in range(0, len(missing), CHUNK):
            log.info("Encoding %s: %d of %d sentences done", shelf, start, len(missing))
            new_keys, new_texts = zip(*missing[start : start + CHUNK], strict=True)
            own.update(zip(new_keys, self._encoder(encoder_id).encode(new_texts), strict=True))
            content = packed(keys=np.array([*own], np.uint64), outputs=np.array([*own.values()]))
            name, files = ENCODED.name(encoder_id, shelf), {"outputs.npz": content}
            self._store.put(name, str(len(own)), files=files, info={"version": OUTPUTS_VERSION})
        return np.array([own[key] if key in own else labelled[key] for key in keys])

    def _read(self, encoder_id: str, shelf: str) -> dict[int, np.ndarray]:
        record = ENCODED.get(self._store, encoder_id, shelf)
        if record is None or record.info["version"] != OUTPUTS_VERSION:
            return {}
        with np.load(self._store.path(record, "outputs.npz")) as file:
            return dict(zip(file["keys"].tolist(), file["outputs"], strict=True))

    def _encoder(self, encoder_id: str) -> Encoder:
        if encoder_id not in self._encoders:
            from frus_threats.models.encoder.runtime import Encoder

            record = ENCODERS.get(self._store, encoder_id)
            if record is None and encoder_id != shipped.manifest()["encoder_id"]:
                raise FrusError(f"The encoder {encoder_id} is no longer stored.")
            folder = self._store.home / record.folder if record else shipped.FOLDER
            self._encoders[encoder_id] = Encoder(folder, self._store.settings.workers)
        return self._encoders[encoder_id]
