"""The Atom feed that says when each published volume last changed."""

from lxml import etree

from frus_threats.sources.faults import Fault, refuse_html

ASKED_ENTRIES = 10_000
FEED_PATH = f"/open/frus-latest.xml?n={ASKED_ENTRIES}"
# What the feed gives if it does not understand the request.
_DEFAULT_ENTRIES = 10
_ATOM = "{http://www.w3.org/2005/Atom}"


def read_feed(body: bytes) -> dict[str, str]:
    """Each volume's `updated`."""
    refuse_html(body)
    try:
        feed = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise Fault("the listing is truncated, or is not XML", whole_source=True) from error
    entries = feed.findall(_ATOM + "entry")
    if len(entries) in (_DEFAULT_ENTRIES, ASKED_ENTRIES):
        raise Fault(f"the listing is truncated at {len(entries)} volumes", whole_source=True, retry=False)
    updated = {}
    for entry in entries:
        _, found, volume = (entry.findtext(_ATOM + "id") or "").strip().partition("/historicaldocuments/")
        if not found:
            raise Fault("an entry of the listing names no volume", whole_source=True, retry=False)
        updated[volume] = (entry.findtext(_ATOM + "updated") or "").strip()
    if not any(updated.values()):
        raise Fault("the listing has no dated volume", whole_source=True, retry=False)
    return {volume: changed or "undated" for volume, changed in updated.items()}
