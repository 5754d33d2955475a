"""`frus-threats doctor`: whether the source still is what the readers expect. It stores no volume."""

import argparse
from typing import TYPE_CHECKING

from frus_threats.errors import FrusError

if TYPE_CHECKING:
    from frus_threats.corpus.records import Volume
    from frus_threats.store import Store

# Small, long published, and it starts with an ordinary dated document.
SAMPLE = "frus1961-63v06"


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    summary = "check that the source can be reached, and still fits the readers"
    parser = subparsers.add_parser("doctor", help=summary, description=f"Lists and reads one volume, to {summary}.")
    parser.add_argument("--volume", help=f"the volume to try (default: {SAMPLE}, or else the first that is listed)")
    parser.set_defaults(handler=doctor)


def doctor(args: argparse.Namespace, store: Store) -> int:
    from frus_threats.corpus.html import read_site
    from frus_threats.corpus.tei import read_tei
    from frus_threats.settings import DEMO_NOTICE
    from frus_threats.sources import open_source
    from frus_threats.sources.site.source import SiteSource

    source = open_source(store.settings)
    if store.settings.demo:
        print(DEMO_NOTICE)
    pace = " That takes five requests, with the site's crawl delay between them." if source.format == "html" else ""
    print(f"Checking {source.description}.{pace}", flush=True)
    step = "listing"
    try:
        versions = source.listing(lambda volume: True)
        volume = args.volume or (SAMPLE if SAMPLE in versions else min(versions, default=SAMPLE))
        if volume not in versions:
            raise FrusError(f"It has {len(versions)} volumes, and {volume} is not among them.")
        _say("ok", step, f"{len(versions)} volumes")

        step = "fetching"
        if isinstance(source, SiteSource):
            content, read = source.sample(volume), read_site
            _say("ok", step, f"{volume}: its contents, a chapter and a document have the expected structure")
        else:
            content, read = source.fetch(volume, versions[volume]), read_tei
            _say("ok", step, f"{volume}: {len(content):,} bytes, with the listed hash")

        step = "reading"
        _say("ok", step, _findings(read(volume, content)))
    except FrusError as error:
        _say("FAILED", step, str(error))
        return 1
    return 0


def _findings(volume: Volume) -> str:
    documents = volume.documents
    if not documents:
        raise FrusError(f"{volume.id} has no documents. Try another with --volume.")
    counts = {
        "a title": sum(bool(document.header.title) for document in documents),
        "a date": sum(document.header.date is not None for document in documents),
        "text": sum(any(paragraph.role == "body" for paragraph in document.paragraphs) for document in documents),
    }
    found = f"documents: {len(documents)}; " + "; ".join(f"with {name}: {count}" for name, count in counts.items())
    if not all(counts.values()):
        raise FrusError(f"{found}. The markup may have changed. Try another volume with --volume.")
    return found


def _say(outcome: str, step: str, detail: str) -> None:
    print(f"{outcome:<7}{step:<10}{detail}", flush=True)
