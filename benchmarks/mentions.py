"""Scores mentions against sentences that a model read.

python benchmarks/mentions.py            scores every recorded draw
python benchmarks/mentions.py --draw 7   prints the sentences of a new draw, without our answers

A draw takes 500 sentences of the frame at random, a third from each era. Its answers are recorded in
expected/mentions-SEED.csv: each sentence's fingerprint, and the actors that it names, joined by "|".
"""

import csv
import random
from collections import Counter, defaultdict
from pathlib import Path

import pyarrow as pa
from shared_volumes import ERAS, draw_or_score, era_of, read_volumes

from frus_threats.corpus.mentions import find_mentions
from frus_threats.corpus.tabulate import tabulate

SIZES = dict(zip(ERAS, (167, 167, 166), strict=True))
SHOWN = ["volume", "document", "fingerprint", "text"]


def draw(seed: int) -> None:
    frame, dates = defaultdict(list), {}
    for volume in read_volumes():
        sentences = tabulate(volume)["sentences"]
        frame[era_of(volume.id)].append(sentences.filter(sentences["in_frame"]).select(SHOWN))
        dates |= {(volume.id, document.id): document.header.date for document in volume.documents}
    for era, size in SIZES.items():
        sentences = pa.concat_tables(frame[era])
        for row in sentences.take(sorted(random.Random(seed).sample(range(len(sentences)), size))).to_pylist():
            print(dates[row["volume"], row["document"]], *row.values(), sep="\t")


def score(file: Path) -> None:
    expected = list(csv.DictReader(file.read_text().splitlines()))
    counts, missing = Counter[tuple[str, str]](), 0
    for volume in read_volumes({row["volume"] for row in expected}):
        tables = tabulate(volume)
        sentences = tables["sentences"].select(["document", "fingerprint", "position"]).to_pydict().values()
        positions = {(document, mark): position for document, mark, position in zip(*sentences, strict=True)}
        ours = defaultdict(set)
        for mention in find_mentions(tables["sentences"], tables["documents"]).to_pylist():
            ours[mention["document"], mention["position"]].add(mention["actor"])
        for row in (row for row in expected if row["volume"] == volume.id):
            if (position := positions.get((row["document"], row["fingerprint"]))) is None:
                missing += 1
                continue
            found, named = ours[row["document"], position], set(row["actors"].split("|")) - {""}
            for era in (era_of(volume.id), "all"):
                counts.update(
                    {(era, "right"): len(found & named), (era, "found"): len(found), (era, "named"): len(named)}
                )
            if found != named:
                print(volume.id, row["document"], row["fingerprint"], "wrong:", found - named, "missed:", named - found)
    for era in (*ERAS, "all"):
        right, found_count, named_count = (counts[era, kind] for kind in ("right", "found", "named"))
        print(
            f"{file.stem}  {era}  precision {right}/{found_count} ({right / found_count:.3f})"
            f"  recall {right}/{named_count} ({right / named_count:.3f})"
        )
    print(f"{missing} of {len(expected)} sentences are now split otherwise, and were left out")


if __name__ == "__main__":
    draw_or_score("mentions", draw, score)
