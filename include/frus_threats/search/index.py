"""An inverted index of each volume. A search maps its files and touches only the terms that it needs.

A sentence is known by its *row* in the volume, and a word by its *place* in the volume's stream of words.
"""

from bisect import bisect_left
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from frus_threats.corpus.porter import stem
from frus_threats.search.words import Phrase, words
from frus_threats.store import Record, Store

# Small, so that one sentence can be read without unpacking its whole volume.
TEXTS_PER_GROUP = 256


class VolumeIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def sentences(self) -> pa.RecordBatch:
        """For each row: document, ordinal, position, fingerprint, in_frame, and the place at which its words start."""
        return self._map("sentences")

    @cached_property
    def ordinals(self) -> np.ndarray:
        return self.sentences["ordinal"].to_numpy()

    @property
    def in_frame(self) -> np.ndarray:
        return self.sentences["in_frame"].to_numpy(zero_copy_only=False)

    def open(self) -> None:
        """Maps its files now, rather than at the first search."""
        _ = self.ordinals, self._words, self._stems

    def has_phrase(self, phrase: Phrase) -> np.ndarray:
        """Whether each row has these words, one after the other."""
        found = np.zeros(len(self.sentences), bool)
        found[self._words.find("rows", phrase[0]) if len(phrase) == 1 else self._rows_of_phrase(phrase)] = True
        return found

    def forms(self, stem: str) -> list[str]:
        """The volume's words that have this stem."""
        return self._stems.find("words", (stem,)).tolist()

    def rows_of(self, table: pa.Table) -> np.ndarray:
        """The row of each sentence in a table with `document` and `position`."""
        first_rows = np.flatnonzero(np.diff(self.ordinals, prepend=-1))
        numbers = pc.index_in(table["document"], self.sentences["document"].take(first_rows)).to_numpy()
        # A document's sentences stand together, and are numbered from 1 with no gap.
        return first_rows[numbers] + table["position"].to_numpy() - 1

    def _rows_of_phrase(self, phrase: Phrase) -> np.ndarray:
        each_word = ((self._words.find("places", spellings), at) for at, spellings in enumerate(phrase))
        (starts, first), *others = sorted(each_word, key=lambda word: len(word[0]))
        starts = starts[starts >= first] - first
        for places, at in others:
            if not len(starts):
                break
            spellings = phrase[at]
            is_sorted = len(spellings) == 1 and not spellings[0].endswith("*")
            starts = starts[_among(starts + at, places, is_sorted)]
        return np.searchsorted(self.sentences["start"].to_numpy(), starts, side="right") - 1

    def texts(self, rows: np.ndarray) -> pa.ChunkedArray:
        groups, group_of_row = np.unique(rows // TEXTS_PER_GROUP, return_inverse=True)
        with pq.ParquetFile(self.folder / "texts.parquet") as file:
            texts = file.read_row_groups(groups.tolist(), use_threads=False)["text"]
        return texts.take(group_of_row * TEXTS_PER_GROUP + rows % TEXTS_PER_GROUP)

    @cached_property
    def _words(self) -> _Terms:
        return _Terms(self._map("words"))

    @cached_property
    def _stems(self) -> _Terms:
        return _Terms(self._map("stems"))

    def _map(self, name: str) -> pa.RecordBatch:
        with pa.memory_map(str(self.folder / f"{name}.arrow")) as file:
            return pa.ipc.open_file(file).get_batch(0)


class _Terms:
    """Sorted terms, each with some lists. It reads Arrow's buffers, which is several times as quick as its scalars."""

    def __init__(self, batch: pa.RecordBatch) -> None:
        _, bounds, letters = batch["term"].buffers()
        self._bounds, self._letters = memoryview(bounds).cast("B").cast("i"), memoryview(letters)
        self._lists = {name: (batch[name].offsets.to_numpy(), batch[name].values) for name in batch.schema.names[1:]}
        self._numbers = range(len(batch))

    def find(self, column: str, spellings: tuple[str, ...]) -> np.ndarray:
        """The lists of those terms, end to end."""
        offsets, values = self._lists[column]
        spans = ((offsets[start], offsets[stop]) for start, stop in map(self._span, spellings) if start < stop)
        found = [values.slice(start, stop - start).to_numpy(zero_copy_only=False) for start, stop in spans]
        return found[0] if len(found) == 1 else np.concatenate(found or [np.empty(0, np.int32)])

    def _span(self, spelling: str) -> tuple[int, int]:
        first = spelling.removesuffix("*").encode()
        start = bisect_left(self._numbers, first, key=self._term)
        if spelling.endswith("*"):
            # No byte of UTF-8 is 0xff.
            return start, bisect_left(self._numbers, first + b"\xff", start, key=self._term)
        return start, start + (start in self._numbers and self._term(start) == first)

    def _term(self, number: int) -> bytes:
        return self._letters[self._bounds[number] : self._bounds[number + 1]].tobytes()


def _among(values: np.ndarray, others: np.ndarray, is_sorted: bool) -> np.ndarray:
    if is_sorted and len(others) > 20 * len(values):
        return others.take(np.searchsorted(others, values), mode="clip") == values
    # Twice as quick as np.isin, since no place is negative.
    is_other = np.zeros(max(values.max(), others.max()) + 1, bool)
    is_other[others.astype(np.intp)] = True
    return is_other.take(values)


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
    row_of_word = np.repeat(rows, np.diff(bounds))
    terms, by_term, codes = _sorted_by_term(stream.flatten())
    places, row_of_word = (by_term + row_of_word[by_term]).astype(np.int32), row_of_word[by_term]
    is_first_in_row = (np.diff(codes, prepend=-1) != 0) | (np.diff(row_of_word, prepend=-1) != 0)
    stems, by_stem, stem_codes = _sorted_by_term(pa.array(map(stem, terms.to_pylist()), pa.string()))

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
        "words.arrow": _serialised(
            term=terms, places=_lists(codes, places), rows=_lists(codes[is_first_in_row], row_of_word[is_first_in_row])
        ),
        "stems.arrow": _serialised(term=stems, words=_lists(stem_codes, terms.take(by_stem))),
        "sentences.arrow": _serialised(
            **{name: sentences[name].combine_chunks() for name in ("document", "position", "fingerprint", "in_frame")},
            ordinal=ordinal,
            start=bounds[:-1] + rows,
        ),
        "texts.parquet": texts.getvalue().to_pybytes(),
    }


def _sorted_by_term(terms: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The distinct terms in order, the order that groups `terms` by them, and the terms' numbers in that order."""
    names = pc.unique(terms).sort()
    codes = pc.index_in(terms, names).to_numpy()
    order = np.argsort(codes, kind="stable")
    return names, order, codes[order]


def _lists(codes: np.ndarray, values: np.ndarray | pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(pa.array(np.append(0, np.bincount(codes).cumsum()), pa.int32()), values)


def _serialised(**columns: object) -> bytes:
    batch, sink = pa.record_batch(columns), pa.BufferOutputStream()
    with pa.ipc.new_file(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()
