"""A crawled volume as one file. The same content always gives the same bytes."""

import json
from dataclasses import asdict, dataclass

from frus_threats.errors import FrusError


@dataclass(frozen=True)
class Page:
    id: str
    chapters: list[str]
    html: str


@dataclass(frozen=True)
class Bundle:
    title: str
    documents: list[Page]
    persons: str | None

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False, indent=0).encode()

    @classmethod
    def from_bytes(cls, volume: str, content: bytes) -> Bundle:
        try:
            stored = json.loads(content)
            return cls(stored["title"], [Page(**page) for page in stored["documents"]], stored["persons"])
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise FrusError(f"{volume} is not a bundle of the site's pages, or is cut short.") from error
