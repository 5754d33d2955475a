"""The start of a random order of a frame's sentences. It reads only the volumes that it draws from."""

import hashlib
from collections.abc import Iterator, Set
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.labels.journal import KEY, SentenceKey
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS

COLUMNS = [*KEY, "text"]


def shuffled(store: Store, frame: pd.DataFrame, salt: str, size: int, passed_over: Set[SentenceKey]) -> pd.DataFrame:
    """Enough of the order to hold `size` sentences that are not passed over. `frame` has whole documents."""
    counts = frame.sentences.to_numpy()
    starts, numbers = counts.cumsum() - counts, permutation(int(counts.sum()), salt)
    order, usable = pd.DataFrame(columns=COLUMNS, dtype="str"), 0
    # Asking for no less than the last time keeps the rounds few, however much is passed over.
    while usable < size and (picked := list(islice(numbers, max(size - usable, len(order) - usable)))):
        places = np.searchsorted(starts, picked, side="right") - 1
        wanted = frame.iloc[places][["volume", "document"]].assign(nth=picked - starts[places])
        order = pd.concat([order, _sentences(store, wanted)]).drop_duplicates(KEY, ignore_index=True)
        usable = sum(key not in passed_over for key in map(SentenceKey._make, order[KEY].to_numpy()))
    return order


def permutation(count: int, salt: str) -> Iterator[int]:
    """Fisher and Yates's shuffle. Its chance comes from a hash, so that a draw can be repeated anywhere."""
    moved: dict[int, int] = {}
    for turn in range(count):
        other = turn + int(hashlib.sha256(f"{salt}/{turn}".encode()).hexdigest(), 16) % (count - turn)
        yield moved.get(other, other)
        moved[other] = moved.pop(turn, turn)


def _sentences(store: Store, wanted: pd.DataFrame) -> pd.DataFrame:
    """For each row, the `nth` in-frame sentence of its document, from 0."""
    found = []
    for volume, places in wanted.groupby("volume").indices.items():
        corpus = CORPUS.get(store, volume)
        assert corpus
        sentences = store.read(corpus, "sentences", [*COLUMNS[1:], "in_frame"])
        # A volume's file has each document's sentences together, and in order.
        rows = np.flatnonzero(sentences["in_frame"].to_numpy())
        documents = pa.array(wanted.document.to_numpy()[places], pa.string())
        firsts = pc.index_in(documents, sentences["document"].take(rows)).to_numpy()
        own = sentences.take(rows[firsts + wanted.nth.to_numpy()[places]])
        found.append(own.append_column("place", [places]).append_column("volume", pa.repeat(volume, len(own))))
    return pa.concat_tables(found).sort_by("place").select(COLUMNS).to_pandas()
