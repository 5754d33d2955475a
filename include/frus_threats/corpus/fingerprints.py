"""The key by which a label finds its sentence, whatever the spacing, punctuation or list marker."""

import re
from collections.abc import Sequence
from hashlib import sha256
from unicodedata import normalize

LIST_MARKER = re.compile(r"\(?(\d{1,2}|[A-Za-z])[.)]\s+")
_END = b"\xff"  # It is not ASCII, so no text has it.
_LOWER = bytes(range(256)).lower()
_DROPPED = bytes(byte for byte in range(128) if not chr(byte).isalnum())


def fingerprint(text: str) -> str:
    """Sixteen hex digits of the SHA-256 of the sentence's lower-case letters and digits."""
    return fingerprints([text])[0]


def fingerprints(texts: Sequence[str]) -> list[str]:
    """The `fingerprint` of each text."""
    unmarked = [text[marker.end() :] if (marker := LIST_MARKER.match(text)) else text for text in texts]
    plain = _END.join([normalize("NFKD", text).encode("ascii", "ignore") for text in unmarked])
    keys = plain.translate(_LOWER, _DROPPED).split(_END) if texts else []
    return [sha256(key).digest()[:8].hex() for key in keys]
