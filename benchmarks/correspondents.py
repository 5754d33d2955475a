"""Scores correspondents against documents that a model read in the XML.

python benchmarks/correspondents.py            scores every recorded draw
python benchmarks/correspondents.py --draw 7   prints the documents of a new draw, without our answers

A draw takes 100 documents at random from each era, among all but editorial notes. Its answers are recorded in
expected/correspondents-SEED.csv, one row for each sender and recipient. An empty value is one that is rightly null,
"?" is one that the volume does not tell, and "a|b" allows either.
"""

import csv
import random
from collections import Counter
from pathlib import Path

from shared_volumes import ERAS, draw_or_score, era_of, read_volumes

from frus_threats.corpus.records import Document
from frus_threats.corpus.tabulate import tabulate

FIELDS = ("country", "agency", "seniority")
PER_ERA = 100


def describe(volume: str, document: Document, persons: dict[str, str]) -> str:
    lines = [one.text for one in document.paragraphs if not one.attachment and one.role != "footnote"]
    ends = [text for text in dict.fromkeys(lines[1:3] + lines[-3:]) if len(text) < 130]
    linked = [persons[name.person_id][:200] for name in document.header.names if name.person_id in persons]
    chapters = [title[:40] for title in document.chapters[:2]]
    return " | ".join([f"{volume} {document.id}", document.header.title[:220], *linked, *chapters, *ends])


def draw(seed: int) -> None:
    frame: dict[str, list[str]] = {era: [] for era in ERAS}
    for volume in read_volumes():
        persons = {person.id: f"{person.name}: {person.description}" for person in volume.persons}
        for document in volume.documents:
            if not document.editorial and "editorial note" not in document.header.title.lower():
                frame[era_of(volume.id)].append(describe(volume.id, document, persons))
    for era in ERAS:
        print(*sorted(random.Random(seed).sample(frame[era], PER_ERA)), sep="\n")


def score(file: Path) -> None:
    expected = list(csv.DictReader(file.read_text().splitlines()))
    ours = {
        (row["volume"], row["document"], row["role"]): row
        for volume in read_volumes({row["volume"] for row in expected})
        for row in tabulate(volume)["correspondents"].to_pylist()
    }
    asked, right = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for row in expected:
        found = ours.get((row["volume"], row["document"], row["role"]), {})
        if not found and not any(row[field] for field in FIELDS):
            continue  # Rightly no such party, which earns nothing.
        for field in (field for field in FIELDS if row[field] != "?"):
            is_right = (found.get(field) or "") in row[field].split("|")
            asked[era_of(row["volume"]), field] += 1
            right[era_of(row["volume"]), field] += is_right
            if not is_right:
                print(row["volume"], row["document"], row["role"], f"{field}: {found.get(field)}, not {row[field]!r}")
    for era in ERAS:
        shares = (
            f"{one} {right[era, one]}/{asked[era, one]} ({right[era, one] / asked[era, one]:.1%})" for one in FIELDS
        )
        print(file.stem, era, *shares, sep="  ")


if __name__ == "__main__":
    draw_or_score("correspondents", draw, score)
