"""The key by which a label finds its sentence, whatever the spacing, punctuation or list marker."""

import re
from hashlib import sha256
from unicodedata import normalize

LIST_MARKER = re.compile(r"\(?(\d{1,2}|[A-Za-z])[.)]\s+")
_LOWER = bytes(range(256)).lower()
_DROPPED = bytes(byte for byte in range(128) if not chr(byte).isalnum())


def fingerprint(text: str) -> str:
    """Sixteen hex digits of the SHA-256 of the sentence's lower-case letters and digits."""
    if marker := LIST_MARKER.match(text):
        text = text[marker.end() :]
    return sha256(normalize("NFKD", text).encode("ascii", "ignore").translate(_LOWER, _DROPPED)).hexdigest()[:16]
