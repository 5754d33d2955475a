"""The documents whose labels only ever measure a model: a fifth of each volume, and some volumes whole."""

import hashlib

from frus_threats.settings import INCLUDE

UNSEEN_VOLUMES = frozenset((INCLUDE / "labels" / "unseen-volumes.txt").read_text().split())


def document_group(volume: str, document: str) -> int:
    """A number below 100, from the SHA-256 of volume/document."""
    return int(hashlib.sha256(f"{volume}/{document}".encode()).hexdigest(), 16) % 100


def is_sealed(volume: str, document: str) -> bool:
    return volume in UNSEEN_VOLUMES or document_group(volume, document) % 5 == 0
