"""The fifth of the documents whose labels only ever measure a model."""

import hashlib


def document_group(volume: str, document: str) -> int:
    """A number below 100, from the SHA-256 of volume/document."""
    return int(hashlib.sha256(f"{volume}/{document}".encode()).hexdigest(), 16) % 100


def is_sealed(volume: str, document: str) -> bool:
    return document_group(volume, document) % 5 == 0
