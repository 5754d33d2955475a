"""Recorded random draws."""

import json
import secrets
from collections.abc import Collection, Set
from threading import Lock
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from cachetools import LRUCache, cached

from frus_threats.errors import FrusError
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.frames import Members, default_frames, drawn_frames, frame_name, inclusion_probability
from frus_threats.labels.journal import KEY, SentenceKey, open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.labels.matching import corpus_records
from frus_threats.labels.scope import Scope
from frus_threats.labels.shuffling import shuffled
from frus_threats.store import Record, Store, digest

MAX_SIZE = 100_000
MOST_VOLUMES = 5000
KEPT_FRAMES = 8
MAX_SEED = 2**32 - 1
# About what it takes to correct one period of a series.
ENOUGH_LABELS = 100


class Draw(NamedTuple):
    id: str
    seed: int
    # volume, document and sentences of each document in the frame.
    frame: pd.DataFrame
    # volume, document, fingerprint, text and draw of what there is to label, in order.
    offered: pd.DataFrame


class RecordedFrame(NamedTuple):
    """A row of the journal's `frames`."""

    id: str
    sentences: int
    members: str


def whole_frame(store: Store, scope: Scope, volumes: Collection[str] = ()) -> pd.DataFrame:
    """The documents of a scope, or of some volumes in it, with the number of in-frame sentences of each."""
    frame = _frame_of(store, scope).copy()
    if absent := set(volumes) - set(frame.volume.unique()):
        raise FrusError(f"{scope.name.capitalize()}: no sentence of {', '.join(sorted(absent))} is loaded.")
    return frame[frame.volume.isin(volumes)] if volumes else frame


@cached(LRUCache(KEPT_FRAMES), lambda store, scope: (store.home, scope), Lock())
def _frame_of(store: Store, scope: Scope) -> pd.DataFrame:
    members = pa.concat_tables(store.read(each, "collections", ["volume", "document"]) for each in scope.collections)
    corpus = corpus_records(store, members["volume"].unique().to_pylist())
    counts = pa.concat_tables(_counted(store, record) for record in corpus.values())
    frame = counts.join(members, ["volume", "document"], join_type="left semi", use_threads=False)
    return frame.sort_by([("volume", "ascending"), ("document", "ascending")]).to_pandas()


@cached(LRUCache(MOST_VOLUMES), lambda store, corpus: (store.home, corpus.folder), Lock())
def _counted(store: Store, corpus: Record) -> pa.Table:
    sentences = store.read(corpus, "sentences", ["document", "in_frame", "frame_since"])
    by_document = sentences.filter(sentences["in_frame"]).group_by("document", use_threads=False)
    counts = by_document.aggregate([([], "count_all"), ("frame_since", "min")])
    names = {"document": "document", "sentences": "count_all", "since": "frame_since_min"}
    return pa.table(
        {"volume": pa.repeat(corpus.volume, len(counts))} | {new: counts[old] for new, old in names.items()}
    )


def least_covered(store: Store, frame: pd.DataFrame, construct: str) -> pd.DataFrame:
    """The part of a frame that no random labels cover; else the volumes that have few; else all of it."""
    with open_journal(store) as journal:
        frames = [*default_frames(default_labels(store)), *drawn_frames(journal)]
    own = [each for each in frames if each.construct == construct]
    documents = zip(frame.volume.tolist(), frame.document.tolist(), frame.since.tolist(), strict=True)
    chance = pd.Series([inclusion_probability(own, *document) for document in documents], frame.index, float)
    labels = (chance * frame.sentences).groupby(frame.volume).transform("sum")
    sentences = frame.sentences.groupby(frame.volume).transform("sum")
    thin = (labels < ENOUGH_LABELS) & (labels < sentences / 2)
    return next((frame[part] for part in (chance == 0, thin) if part.any()), frame)


def settled(journal: Journal, construct: str, coder: str | None = None) -> set[SentenceKey]:
    """What a draw need not offer: sentences that a person has labelled, and those that `coder` has answered."""
    rows = journal.execute(
        "SELECT volume, document, fingerprint FROM standing "
        "WHERE construct = ? AND (value NOT NULL AND coder_kind = 'person' OR coder = ?)",
        [construct, coder],
    )
    return {SentenceKey(*row) for row in rows}


def draw(
    store: Store,
    scope: Scope,
    frame: pd.DataFrame,
    size: int,
    passed_over: Set[SentenceKey],
    *,
    seed: int | None = None,
    purpose: str | None = None,
) -> Draw | None:
    """Shuffles a frame, and records the order as far as it takes to offer `size` sentences. None if there is none."""
    seed = checked_seed(size, seed)
    ids = frame.document.to_numpy()
    documents = {volume: ids[rows].tolist() for volume, rows in sorted(frame.groupby("volume").indices.items())}
    recorded = describe_frame(store, documents, int(frame.sentences.sum()))
    # The frame is in the salt so that one seed gives independent draws on different frames.
    order = shuffled(store, frame, f"{recorded.id}/{seed}", size, passed_over)
    with open_journal(store, write=True) as journal:
        offered = record_draw(journal, scope, recorded, seed, order, size, passed_over, purpose)
    return None if offered.empty else Draw(offered["draw"].iloc[0], seed, frame, offered)


def checked_seed(size: int, seed: int | None) -> int:
    seed = secrets.randbelow(MAX_SEED) if seed is None else seed
    if not 1 <= size <= MAX_SIZE or not 0 <= seed <= MAX_SEED:
        raise FrusError(f"A draw's size is from 1 to {MAX_SIZE:,}, and its seed from 0 to {MAX_SEED:,}.")
    return seed


def describe_frame(store: Store, members: Members, sentences: int) -> RecordedFrame:
    name = frame_name(digest(members, sentences), corpus_records(store, members).values())
    return RecordedFrame(name, sentences, json.dumps(members))


def record_draw(
    journal: Journal,
    scope: Scope,
    frame: RecordedFrame,
    seed: int,
    order: pd.DataFrame,
    size: int,
    passed_over: Set[SentenceKey],
    purpose: str | None = None,
) -> pd.DataFrame:
    """Records an order as far as it takes to offer `size` sentences, and returns those with the draw's id."""
    is_open = [key not in passed_over for key in map(SentenceKey._make, order[KEY].to_numpy())]
    draw_id = f"draw-{secrets.token_hex(6)}"
    offered = order.loc[is_open].head(size).assign(draw=draw_id)
    if not offered.empty:
        journal.execute("INSERT OR IGNORE INTO frames VALUES (?, ?, ?)", frame)
        journal.execute(
            "INSERT INTO draws (draw, frame, stratum, seed, purpose) VALUES (?, ?, ?, ?, ?)",
            [draw_id, frame.id, scope.name, seed, purpose],
        )
        journal.executemany(
            "INSERT INTO drawn VALUES (?, ?, ?, ?, ?)",
            ((draw_id, rank, *key) for rank, key in enumerate(order.loc[: offered.index[-1], KEY].to_numpy(), 1)),
        )
    return offered
