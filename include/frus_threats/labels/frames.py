"""Which labels are a random sample, of what, and with what inclusion probability."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import reduce

import pandas as pd

from frus_threats.corpus.records import FRAME_VERSION
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.journal_file import Journal
from frus_threats.store import Record

# A draw that is mostly blank was picked over, not worked through, and is no random sample.
MIN_ANSWERED_SHARE = 0.5
# Estimates leave out documents that were sampled more thinly. One answer in the Random queue gives every sentence a
# chance, and would otherwise outweigh all other labels together.
MIN_INCLUSION = 0.001
# A frame as the journal records it: each volume's documents, whole or with the fingerprints of some sentences.
type Members = Mapping[str, list[str] | dict[str, list[str]]]


@dataclass(frozen=True)
class Frame:
    """A set of sentences, and the simple random sample of it that has labels for one construct."""

    name: str
    stratum: str
    construct: str
    probability: float
    # The document ids of each volume; None stands for the whole volume.
    documents: Mapping[str, frozenset[str] | None]
    sample: frozenset[SentenceKey]
    # The reader's version of the frame when it was drawn on. It holds no sentence with a later `frame_since`.
    version: int = 1
    # Where it holds only some sentences of its documents, such as those that a model scored high.
    listed: frozenset[SentenceKey] | None = None

    def covers(self, volume: str, document: str, since: int = 1, fingerprint: str = "") -> bool:
        """Whether it holds a sentence, or with no fingerprint the whole document."""
        if self.listed is not None:
            return (volume, document, fingerprint) in self.listed
        documents = self.documents.get(volume, frozenset())
        return since <= self.version and (documents is None or document in documents)


def frame_name(contents: str, corpus: Iterable[Record]) -> str:
    """The id of a frame over these volumes. One of the first version, which had no `frame_since`, has no number."""
    is_current = all("frame_since" in record.tables["sentences"] for record in corpus)
    return f"frame{FRAME_VERSION if is_current else ''}-{contents}"


def inclusion_probability(
    frames: Iterable[Frame], volume: str, document: str, since: int = 1, fingerprint: str = ""
) -> float:
    """The chance of being drawn at least once. Draws on different frames are independent."""
    chances = (frame.probability for frame in frames if frame.covers(volume, document, since, fingerprint))
    return reduce(lambda either, chance: either + chance - either * chance, chances, 0.0)


def default_frames(defaults: pd.DataFrame) -> list[Frame]:
    frames = []
    for (construct, stratum), rows in defaults[defaults["sample"] == "random"].groupby(["construct", "stratum"]):
        sample = frozenset(
            map(SentenceKey, rows.volume.tolist(), rows.document.tolist(), rows.fingerprint.tolist(), strict=True)
        )
        probability = float(rows.inclusion_probability.iloc[0])
        frames.append(Frame(stratum, stratum, construct, probability, dict.fromkeys(rows.volume.unique()), sample))
    return frames


def drawn_frames(journal: Journal, *, people_only: bool = False) -> list[Frame]:
    """The frames of users' draws. Draws on one frame pool into one simple random sample."""
    labelled: dict[str, set[SentenceKey]] = defaultdict(set)
    answered: dict[tuple[str, str], set[SentenceKey]] = defaultdict(set)
    for construct, draw, *key in journal.execute(
        "SELECT construct, draw, volume, document, fingerprint FROM standing "
        "WHERE value NOT NULL AND (coder_kind = 'person' OR NOT ?) ORDER BY id",
        [people_only],
    ):
        labelled[construct].add(SentenceKey(*key))
        if draw:
            answered[construct, draw].add(SentenceKey(*key))

    samples: dict[tuple[str, str], set[SentenceKey]] = defaultdict(set)
    strata: dict[str, str] = {}
    for (construct, draw), keys in answered.items():
        # An answer that was restored from a refresh may name a draw that is lost.
        for frame, stratum in journal.execute("SELECT frame, stratum FROM draws WHERE draw = ?", [draw]).fetchall():
            strata.setdefault(frame, stratum)
            samples[construct, frame] |= worked_through(draw_order(journal, draw), keys, labelled[construct])

    frames = []
    for (construct, frame), sample in samples.items():
        if sample:
            size, ids = journal.execute("SELECT sentences, documents FROM frames WHERE frame = ?", [frame]).fetchone()
            documents, listed = _members(json.loads(ids))
            version = int(frame.removeprefix("frame").partition("-")[0] or 1)
            chance = len(sample) / size
            frames.append(Frame(frame, strata[frame], construct, chance, documents, frozenset(sample), version, listed))
    return frames


def _members(recorded: Members) -> tuple[dict[str, frozenset[str]], frozenset[SentenceKey] | None]:
    listed = frozenset(
        SentenceKey(volume, document, fingerprint)
        for volume, documents in recorded.items()
        if isinstance(documents, dict)
        for document, fingerprints in documents.items()
        for fingerprint in fingerprints
    )
    return {volume: frozenset(documents) for volume, documents in recorded.items()}, listed or None


def draw_order(journal: Journal, draw: str) -> list[SentenceKey]:
    rows = journal.execute("SELECT volume, document, fingerprint FROM drawn WHERE draw = ? ORDER BY rank", [draw])
    return [SentenceKey(*row) for row in rows]


def worked_through(
    order: list[SentenceKey], answered: set[SentenceKey], labelled: set[SentenceKey]
) -> set[SentenceKey]:
    """The labelled sentences of a draw, up to where its coder stopped.

    Any start of a random order is a simple random sample. It includes the sentences that were not offered
    because they had a label already: leaving them out would leave out the hard cases that Uncertain had found.
    """
    reach = given = blank = 0
    for rank, key in enumerate(order, 1):
        blank += key not in labelled
        given += key in answered
        if key in answered and given >= MIN_ANSWERED_SHARE * (given + blank):
            reach = rank
    return labelled.intersection(order[:reach])


def with_design(labels: pd.DataFrame, frames: list[Frame]) -> pd.DataFrame:
    """Sets sample, stratum and inclusion_probability on the labels of sentences that `frames` drew."""
    design = {}
    # Labels that have not been placed in the text do not know when their sentence entered the frame.
    late = labels[labels.frame_since > 1] if "frame_since" in labels else labels[:0].assign(frame_since=1)
    since = dict(
        zip(zip(late.volume, late.given_document, late.fingerprint, strict=True), late.frame_since, strict=True)
    )
    for construct in {frame.construct for frame in frames}:
        own = [frame for frame in frames if frame.construct == construct]
        for frame in reversed(own):
            near = [other for other in own if other.documents.keys() & frame.documents.keys()]
            for key in frame.sample:
                if chance := inclusion_probability(near, key.volume, key.document, since.get(key, 1), key.fingerprint):
                    design[construct, *key] = (frame.stratum, chance)
    keys = zip(
        *(labels[name].tolist() for name in ("construct", "volume", "given_document", "fingerprint")), strict=True
    )
    found = pd.DataFrame(
        [design.get(key, (None, None)) for key in keys], labels.index, ["stratum", "inclusion_probability"]
    ).astype({"stratum": "str", "inclusion_probability": float})
    # A label whose sentence no frame could have drawn, as it is read now, has no weight to count by.
    sample = labels["sample"].replace("random", "imported").mask(found.stratum.notna(), "random")
    return labels.assign(sample=sample, **found)
