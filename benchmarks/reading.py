"""Measures how rightly the shared volumes are read: ids, text, dates, frame and sentence boundaries.

usage: python benchmarks/reading.py        (needs ../shared)
"""

import csv
import json
import lzma
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.sentences import split
from frus_threats.corpus.tabulate import tabulate

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
sys.path.insert(0, str(ROOT / "tests"))

from corpus.sax_reading import as_read, read_with_expat  # noqa: E402


def shared_volumes() -> Iterator[tuple[str, bytes]]:
    for path in sorted(
        [*(SHARED / "frus" / "early-volumes").glob("*.xz"), *(SHARED / "frus" / "volumes").glob("*.xz")]
    ):
        yield path.name.removesuffix(".xml.xz"), lzma.decompress(path.read_bytes())


def check_volumes() -> None:
    sitemap = json.loads(lzma.decompress((SHARED / "frus" / "document-ids.json.xz").read_bytes()))
    with (ROOT / "include" / "labels" / "labels.csv").open() as file:
        strata = {label["volume"]: label["stratum"] for label in csv.DictReader(file) if label["stratum"]}
    counts: Counter[str] = Counter()
    other_ids = []
    for name, content in shared_volumes():
        volume = read_volume(name, content)
        messages = {document.id for document in volume.documents if document.header.frame_since > 1}
        if {document.id for document in volume.documents} - messages != set(sitemap.get(name, ())):
            other_ids.append(name)
        ours, theirs = as_read(volume), read_with_expat(content, messages)
        counts.update({"volumes": 1, "documents": len(ours), "annual messages": len(messages)})
        counts["documents whose text differs from expat's"] += sum(ours.get(key) != theirs[key] for key in theirs)
        tables = tabulate(volume)
        papers = [row for row in tables["documents"].to_pylist() if row["kind"] != "editorial_note"]
        counts.update(f"dated to the {row['date_precision']}" if row["date"] else "undated" for row in papers)
        since = tables["sentences"]["frame_since"].to_pylist()
        counts["sentences"] += len(since)
        counts.update(f"in the frame since version {version}" for version in since if version)
        counts["redactions"] += sum(tables["redactions"]["redactions"].to_pylist())
        if name in strata:
            counts[f"first frame of {strata[name]}"] += since.count(1)
    print("ids differ from the sitemap's in:", *other_ids)
    for name, count in sorted(counts.items()):
        print(f"{name}\t{count:,}")


def check_golden_rules() -> None:
    rules = [json.loads(line) for line in (SHARED / "sentences" / "golden-rules.jsonl").read_text().splitlines()]
    print(f"golden rules\t{sum(split(rule['text']) == rule['sentences'] for rule in rules)} of {len(rules)}")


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
    check_golden_rules()
    check_boundaries()
