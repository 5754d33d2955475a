"""An invented corpus with labels, for the demo and the tests. No word of it is from FRUS."""

import csv
import io
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.demo.volumes import VOLUMES, Memo, as_tei, invent_memos
from frus_threats.settings import DEMO_FOLDER

COLLECTIONS = """\
marenport: [demo1961v01, demo1962v02]
sable-strait: [{volume: demo1962v03, chapters: [Sable Strait]}]
letters: [demo1961-62v04]
"""
RANDOM_SHARE = 0.4
ENRICHED_SHARE = 0.3


def make_demo_home(home: Path) -> None:
    """Writes the corpus into `home`, which makes that a demo home. Does nothing if it is there."""
    with FileLock(home / "locks" / "demo.lock"):
        if not (home / DEMO_FOLDER).is_dir():
            _invent(home)


def _invent(home: Path) -> None:
    partial = home / f".{DEMO_FOLDER}.partial"
    shutil.rmtree(partial, ignore_errors=True)
    (partial / "labels").mkdir(parents=True)
    chance = random.Random(1961)
    labels, memo_labels = [], []
    for volume in VOLUMES:
        memos = invent_memos(volume, chance)
        (partial / f"{volume.id}.xml").write_text(as_tei(volume, memos), encoding="utf-8")
        labels += _sentence_labels(volume.id, volume.stratum, memos, chance)
        memo_labels += [_memo_label(volume.id, memo) for memo in memos]
    (partial / "collections.yaml").write_text(COLLECTIONS)
    (partial / "labels" / "labels.csv").write_text(_as_csv(labels))
    drawn = [{**row, "draw_order": order} for order, row in enumerate(memo_labels, 1)]
    (partial / "labels" / "memos.csv").write_text(_as_csv(drawn))
    partial.rename(home / DEMO_FOLDER)


def _sentence_labels(volume: str, stratum: str, memos: list[Memo], chance: random.Random) -> list[dict[str, object]]:
    frame = [(memo.id, sentence) for memo in memos for sentence in memo.sentences]
    chance.shuffle(frame)
    drawn = round(len(frame) * RANDOM_SHARE)
    return [
        {
            "volume": volume,
            "document": document,
            "fingerprint": fingerprint(sentence.text),
            "sample": "random" if order < drawn else "enriched",
            "stratum": stratum if order < drawn else "",
            "inclusion_probability": RANDOM_SHARE if order < drawn else "",
            **_codes(sentence.degree, sentence.issued),
            "pass_1": f"{sentence.degree}{'i' * sentence.issued}",
            "pass_2": "",
            "pass_3": "",
        }
        for order, (document, sentence) in enumerate(frame)
        if order < drawn or chance.random() < ENRICHED_SHARE * (1 if sentence.degree or sentence.issued else 0.3)
    ]


def _memo_label(volume: str, memo: Memo) -> dict[str, object]:
    degrees = [sentence.degree for sentence in memo.sentences]
    return {
        "volume": volume,
        "document": memo.id,
        "inclusion_probability": 1,
        **_codes(max(degrees), any(sentence.issued for sentence in memo.sentences)),
        "central": int(sum(map(bool, degrees)) * 4 >= len(degrees)),
    }


def _codes(degree: int, issued: bool) -> dict[str, int]:
    return {"threat": int(degree > 0), "degree": degree, "issued": int(issued)}


def _as_csv(rows: Sequence[dict[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
