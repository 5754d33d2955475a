"""The key by which a label finds its sentence, whatever the spacing, punctuation or list marker."""

import re
import string
from hashlib import sha256
from unicodedata import normalize

LIST_MARKER = re.compile(r"\(?(\d{1,2}|[A-Za-z])[.)]\s+")
_DROPPED = bytes(byte for byte in range(128) if chr(byte) not in string.ascii_lowercase + string.digits)


def fingerprint(text: str) -> str:
    """Sixteen hex digits of the SHA-256 of the sentence's lower-case letters and digits."""
    if marker := LIST_MARKER.match(text):
        text = text[marker.end() :]
    letters = normalize("NFKD", text).lower().encode("ascii", "ignore").translate(None, _DROPPED)
    return sha256(letters).hexdigest()[:16]
