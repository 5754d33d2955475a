"""Scores documents' dates and kinds against those that a model read from the XML, without seeing ours.

usage: python benchmarks/dates_and_kinds.py             scores each draw in dates_and_kinds.csv (needs ../shared)
       python benchmarks/dates_and_kinds.py draw SEED   draws 100 documents of each era, and prints what dates each

A document's era is that of its volume's first year. An expected date is a day, a month, or empty for none.
"""

import csv
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from lxml import etree
from reading import shared_volumes

from frus_threats.archives.frus import covered_years, read_volume
from frus_threats.corpus.tabulate import tabulate
from frus_threats.corpus.tei_text import TEI, XML_ID

EXPECTED = Path(__file__).with_suffix(".csv")
ERAS = ("before 1914", "1914-45", "after 1945")
PER_ERA = 100


def era(volume: str) -> str:
    first = covered_years(volume)[0] or 0
    return ERAS[(first >= 1914) + (first > 1945)]


def draw(seed: int) -> None:
    documents = defaultdict(list)
    for volume, content in shared_volumes():
        for div in etree.fromstring(content, etree.XMLParser(collect_ids=False, remove_comments=True)).iter(
            TEI + "div"
        ):
            if div.get("type") == "document" and div.get(XML_ID):
                documents[era(volume)].append((volume, div))
    chance = random.Random(seed)
    for name in ERAS:
        for volume, div in chance.sample(documents[name], PER_ERA):
            print(volume, div.get(XML_ID), evidence(div))


def evidence(div: etree._Element) -> str:
    """The heading, source note, dateline, opening and close, straight from the XML."""
    blocks = [block for block in div if etree.QName(block).localname not in ("pb", "attachment")]
    is_text = [block.tag == TEI + "p" and len(_words(block)) > 90 for block in blocks]
    first = is_text.index(True) if any(is_text) else len(blocks)
    shown = [f"{etree.QName(block).localname[0]}:{_words(block)[:190]}" for block in blocks[: min(first, 6)]]
    shown += [f"p:{_words(block)[:30]}…" for block in blocks[first : first + 1]]
    if not any(block.tag == TEI + "dateline" or block.find(TEI + "dateline") is not None for block in blocks[:first]):
        shown += [f"…{_words(block)[-90:]}" for block in blocks[first:][-3:]]
    return " | ".join(shown)


def _words(element: etree._Element) -> str:
    return " ".join("".join(element.itertext()).split())


def score() -> None:
    with EXPECTED.open() as file:
        expected = list(csv.DictReader(file))
    ours = {}
    for volume, content in shared_volumes():
        for row in tabulate(read_volume(volume, content))["documents"].to_pylist():
            date = str(row["date"] or "")[: 7 if row["date_precision"] == "month" else None]
            ours[volume, row["document"]] = {"date": date, "kind": row["kind"]}
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in expected:
        found = ours[row["volume"], row["document"]]
        right = [name for name in found if found[name] == row[name]]
        counts[row["seed"], era(row["volume"])].update(["documents", *right])
        if len(right) < len(found):
            print("differs:", *row.values(), "| ours:", *found.values())
    for (seed, name), count in counts.items():
        print(f"seed {seed}\t{name}\tdate {count['date']}\tkind {count['kind']}\tof {count['documents']}")


if __name__ == "__main__":
    draw(int(sys.argv[2])) if sys.argv[1:2] == ["draw"] else score()
