"""Measures how rightly the shared volumes are read: ids, text, dates, labels, frame and sentence boundaries.

usage: python benchmarks/reading.py        (needs ../shared)
"""

import csv
import json
import lzma
import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

from frus_threats.corpus.sentences import split
from frus_threats.corpus.tabulate import tabulate
from frus_threats.corpus.tei import read_tei

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
sys.path.insert(0, str(ROOT / "tests"))

from corpus.sax_reading import as_read, read_with_expat  # noqa: E402


def check_volumes() -> None:
    sitemap = json.loads(lzma.decompress((SHARED / "frus" / "document-ids.json.xz").read_bytes()))
    with (ROOT / "include" / "labels" / "labels.csv").open() as file:
        labels = list(csv.DictReader(file))
    strata = {label["volume"]: label["stratum"] for label in labels if label["stratum"]}
    counts: Counter[str] = Counter()
    other_ids = []
    for path in sorted((SHARED / "frus" / "volumes").glob("*.xml.xz")):
        content = lzma.decompress(path.read_bytes())
        volume = read_tei(path.name.removesuffix(".xml.xz"), content)
        if {document.id for document in volume.documents} != set(sitemap[volume.id]):
            other_ids.append(volume.id)
        ours, theirs = as_read(volume), read_with_expat(content)
        counts["documents"] += len(ours)
        counts["documents whose text differs from expat's"] += sum(ours.get(key) != theirs[key] for key in theirs)
        tables = tabulate(volume)
        dates = [row["date"] for row in tables["documents"].to_pylist() if row["kind"] != "editorial_note"]
        counts.update({"documents but editorial notes": len(dates), "of them dated": sum(map(bool, dates))})
        counts["sentences"] += len(tables["sentences"])
        if volume.id in strata:
            sentences = tables["sentences"].select(["document", "fingerprint", "in_frame"]).to_pydict()
            keys = set(zip(sentences["document"], sentences["fingerprint"], strict=True))
            own = [(label["document"], label["fingerprint"]) for label in labels if label["volume"] == volume.id]
            counts.update({"labels": len(own), "labels attached": sum(key in keys for key in own)})
            counts[f"frame of {strata[volume.id]}"] += sum(sentences["in_frame"])
    print("ids differ from the sitemap's in:", *other_ids)
    for name, count in counts.items():
        print(f"{name}\t{count:,}")


def boundaries(sentences: list[str]) -> set[int]:
    return set(accumulate(len("".join(sentence.split())) for sentence in sentences[:-1]))


def check_boundaries() -> None:
    right = found = true = 0
    for line in (SHARED / "sentences" / "ewt-test.jsonl").read_text().splitlines():
        sentences = json.loads(line)
        gold, ours = boundaries(sentences), boundaries(split(" ".join(sentences)))
        right, found, true = right + len(gold & ours), found + len(ours), true + len(gold)
    print(f"web prose\tprecision {right / found:.3f}\trecall {right / true:.3f}\tF1 {2 * right / (found + true):.3f}")


if __name__ == "__main__":
    check_volumes()
    check_boundaries()
