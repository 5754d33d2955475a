"""Where the user's language model is. There is no default."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from frus_threats.errors import FrusError
from frus_threats.labels.coders import check_coder

UNSET = (
    "No language model is set, and there is no default. Set FRUS_LLM_URL to an OpenAI-compatible endpoint, such as "
    "http://127.0.0.1:8081/v1, FRUS_LLM_MODEL to the model's name, and FRUS_LLM_KEY if it takes a key."
)
# The address is shown and logged, so it has no room for a password or a query.
ADDRESS = re.compile(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[\w./~%:@+-]*)?", re.ASCII | re.IGNORECASE)
MAX_QUOTED_CHARACTERS = 300


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        """No message repeats a value, which may be a key in the wrong place."""
        if not self.url or not self.model:
            raise FrusError(UNSET)
        if not _is_address(self.url):
            raise FrusError(
                "FRUS_LLM_URL must be an address such as https://example.org/v1, with no login and no query. "
                "A key goes in FRUS_LLM_KEY."
            )
        if not re.fullmatch(r"[!-~]*", self.key):
            raise FrusError("FRUS_LLM_KEY has a space, a line break or an accent in it. Copy the key again.")
        if not self.model.isprintable() or (len(self.key) > 15 and self.key in self.url + self.model):
            raise FrusError("FRUS_LLM_URL and FRUS_LLM_MODEL are shown and stored: give one line each, and no key.")
        check_coder(self.model)

    @classmethod
    def from_environment(cls) -> Endpoint:
        url, model, key = (
            os.environ.get(name, "").strip() for name in ("FRUS_LLM_URL", "FRUS_LLM_MODEL", "FRUS_LLM_KEY")
        )
        return cls(url.rstrip("/").removesuffix("/chat/completions"), model, key)

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ip_address(host).is_loopback
        return host == "localhost"

    @property
    def whereabouts(self) -> str:
        if self.is_local:
            return "That address is on this machine."
        return "The text leaves this machine" + ("." if urlsplit(self.url).scheme == "https" else ", unencrypted.")

    def quoted(self, said: object) -> str:
        """What the server said, fit for a log. Some servers repeat the key that they refuse, or its two ends."""
        text = "".join(each if each.isprintable() else " " for each in str(said)[: 20 * MAX_QUOTED_CHARACTERS])
        size = min(len(self.key), 6)
        pieces = {self.key[start : start + size] for start in range(len(self.key) - size + 1)} - {""}
        words = ("[key]" if any(piece in word for piece in pieces) else word for word in text.split())
        return " ".join(words)[:MAX_QUOTED_CHARACTERS]


def _is_address(url: str) -> bool:
    try:
        return bool(ADDRESS.fullmatch(url)) and urlsplit(url).port != 0
    except ValueError:
        return False
