"""An inverted index of each volume. A search maps its files and touches only the terms that it needs.

A sentence is known by its *row* in the volume, and a word by its *place* in the volume's stream of words.
"""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from frus_threats.search.words import words
from frus_threats.store import Record, Store

# Small, so that one sentence can be read without unpacking its whole volume.
TEXTS_PER_GROUP = 256


class VolumeIndex:
    def __init__(self, store: Store, record: Record) -> None:
        self.folder = store.home / record.folder
        self._mapped: dict[str, pa.RecordBatch] = {}

    @property
    def sentences(self) -> pa.RecordBatch:
        """For each row: document, ordinal, position, in_frame, and the place at which its words start."""
        return self._map("sentences")

    def with_phrase(self, phrase: Sequence[str]) -> np.ndarray:
        """The rows that have these words one after the other, ascending."""
        terms = self._map("words")
        rarest, *others = sorted(((_find(terms, word), n) for n, word in enumerate(phrase)), key=lambda f: len(f[0]))
        starts = rarest[0] - rarest[1]
        for places, offset in others:
            starts = starts[among(starts + offset, places)]
        return _distinct(np.searchsorted(self.sentences["start"].to_numpy(), starts, side="right") - 1)

    def with_stem(self, stem: str) -> np.ndarray:
        return _distinct(_find(self._map("stems"), stem))

    def texts(self, rows: np.ndarray) -> pa.ChunkedArray:
        groups, group_of_row = np.unique(rows // TEXTS_PER_GROUP, return_inverse=True)
        with pq.ParquetFile(self.folder / "texts.parquet") as file:
            texts = file.read_row_groups(groups.tolist(), use_threads=False)["text"]
        return texts.take(group_of_row * TEXTS_PER_GROUP + rows % TEXTS_PER_GROUP)

    def _map(self, name: str) -> pa.RecordBatch:
        if name not in self._mapped:
            with pa.memory_map(str(self.folder / f"{name}.arrow")) as file:
                self._mapped[name] = pa.ipc.open_file(file).get_batch(0)
        return self._mapped[name]


def among(values: np.ndarray, ascending: np.ndarray) -> np.ndarray:
    """np.isin, for a second array that is known to be sorted."""
    if not len(ascending):
        return np.zeros(len(values), bool)
    return ascending.take(np.searchsorted(ascending, values), mode="clip") == values


def _distinct(ascending: np.ndarray) -> np.ndarray:
    return ascending[np.diff(ascending, prepend=-1) > 0]


def _find(terms: pa.RecordBatch, term: str) -> np.ndarray:
    names = terms["term"]
    at = bisect_left(names, term, key=lambda name: name.as_py())
    found = at < len(names) and names[at].as_py() == term
    return terms["postings"][at].values.to_numpy() if found else np.empty(0, np.int32)


def build_index(store: Store, corpus: Record) -> dict[str, bytes]:
    """The files of a volume's index, by name. `VolumeIndex` reads them from the record that holds them."""
    sentences = store.read(corpus, "sentences")
    documents = store.read(corpus, "documents", ["document", "ordinal"])
    ordinal = documents["ordinal"].take(pc.index_in(sentences["document"], documents["document"])).to_numpy()

    # Python sees each distinct token once; Arrow spreads the result over the volume.
    tokens = pc.utf8_split_whitespace(sentences["text"].combine_chunks())
    distinct = pc.dictionary_encode(tokens.flatten())
    spelled = pa.array([words(token) for token in distinct.dictionary.to_pylist()], pa.list_(pa.string()))
    stream = spelled.take(distinct.indices)
    bounds = np.asarray(stream.offsets)[np.asarray(tokens.offsets)]
    # One unused place after each sentence keeps a phrase from running into the next.
    rows = np.arange(len(sentences), dtype=np.int32)
    places = np.arange(bounds[-1], dtype=np.int32) + np.repeat(rows, np.diff(bounds))

    stems = sentences["stems"].combine_chunks()
    texts = pa.BufferOutputStream()
    pq.write_table(
        sentences.select(["text"]),
        texts,
        row_group_size=TEXTS_PER_GROUP,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
    )
    return {
        "words.arrow": _inverted(stream.flatten(), places),
        "stems.arrow": _inverted(stems.flatten(), pc.list_parent_indices(stems).to_numpy()),
        "sentences.arrow": _serialised(
            **{name: sentences[name].combine_chunks() for name in ("document", "position", "in_frame")},
            ordinal=ordinal,
            start=bounds[:-1] + rows,
        ),
        "texts.parquet": texts.getvalue().to_pybytes(),
    }


def _inverted(terms: pa.Array, postings: np.ndarray) -> bytes:
    names = pc.unique(terms).sort()
    codes = pc.index_in(terms, names).to_numpy()
    offsets = np.concatenate([[0], np.bincount(codes, minlength=len(names)).cumsum()])
    grouped = postings[np.argsort(codes, kind="stable")].astype(np.int32)
    return _serialised(term=names, postings=pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), grouped))


def _serialised(**columns: object) -> bytes:
    batch, sink = pa.record_batch(columns), pa.BufferOutputStream()
    with pa.ipc.new_file(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()
