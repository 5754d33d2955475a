"""The Office of the Historian's TEI files on GitHub."""

import hashlib
import json
import os
import re

from frus_threats.errors import FrusError
from frus_threats.sources.base import (
    MAX_VOLUME_BYTES,
    OTHER_SOURCES,
    Format,
    SourceUnavailable,
    Wanted,
    is_listed,
    require_safe_id,
)
from frus_threats.sources.faults import Fault, refuse_html
from frus_threats.sources.http import Client, NotFound, address

API = "https://api.github.com"
RAW = "https://raw.githubusercontent.com"
REPOSITORY, BRANCH = "HistoryAtState/frus", "master"
# GitHub itself cuts a listing at 7 MB.
MAX_LISTING_BYTES = 32 * 2**20
_VOLUME_PATH = re.compile(r"volumes/([^/]+)\.xml")


class GitHubSource:
    format: Format = "tei"

    def __init__(self) -> None:
        self._api = address("FRUS_GITHUB_API", API)
        self._raw = address("FRUS_GITHUB_RAW", RAW)
        self.description = f"GitHub ({REPOSITORY})" if self._api == API else f"the GitHub mirror at {self._api}"

    def listing(self, wanted: Wanted) -> dict[str, str]:
        url = f"{self._api}/repos/{REPOSITORY}/git/trees/{BRANCH}?recursive=1"
        # Only the listing is rate-limited by account, and a mirror has no claim to the token.
        client = Client(token=_token() if self._api == API else None)
        try:
            hashes = client.get(url, _read_tree, limit=MAX_LISTING_BYTES)
        except NotFound as error:
            raise SourceUnavailable(f"{error} The repository may have moved. {OTHER_SOURCES}") from error
        return {volume: version for volume, version in hashes.items() if is_listed(volume, wanted)}

    def fetch(self, volume: str, version: str) -> bytes:
        require_safe_id(volume)

        def verified(content: bytes) -> bytes:
            if (found := blob_hash(content)) != version:
                refuse_html(content)
                raise Fault(
                    f"wrong hash ({found[:10]}, listed as {version[:10]}): "
                    "the file was damaged on the way, or changed between listing and download"
                )
            return content

        url = f"{self._raw}/{REPOSITORY}/{BRANCH}/volumes/{volume}.xml"
        try:
            return Client().get(url, verified, limit=MAX_VOLUME_BYTES)
        except NotFound as error:
            raise FrusError(f"{volume} was withdrawn since the listing: {error}") from error


def blob_hash(content: bytes) -> str:
    """Git's name for a file's content."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def _token() -> str | None:
    token = os.environ.get("GITHUB_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        # Sending it would fail with the token in the message.
        raise FrusError("GITHUB_TOKEN holds a space or another character that no token has.")
    return token or None


def _read_tree(body: bytes) -> dict[str, str]:
    refuse_html(body)
    try:
        answer = json.loads(body)
        if answer["truncated"]:
            raise Fault("the listing is truncated, so volumes could be missed", whole_source=True, retry=False)
        hashes = {
            path[1]: str(entry["sha"])
            for entry in answer["tree"]
            if entry["type"] == "blob" and (path := _VOLUME_PATH.fullmatch(entry["path"]))
        }
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Fault("the listing is truncated, or is not a git tree", whole_source=True) from error
    if not hashes:
        # Taken at its word, it would mark every volume as withdrawn.
        raise Fault("the listing has no volumes/*.xml", whole_source=True, retry=False)
    return hashes
