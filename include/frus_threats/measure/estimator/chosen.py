"""A query's sentences, numbered, so that what else is known of them can be looked up in arrays.

Joining millions of sentences to millions of scores in SQL takes many times as long, and gigabytes.
"""

from collections.abc import Sequence
from copy import copy

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection
from scipy import sparse

from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.grouping import Grouping, factorize
from frus_threats.measure.estimator.reading import Parameters, Rows, columns_of, read_rows
from frus_threats.store.query import quiet

DOCUMENT, SENTENCE = ["volume", "document"], ["volume", "document", "position"]
# The names that this adds begin with two underscores, so that none clashes with a group's.
NUMBER = "__sentence"
NUMBERED = f"""
    SELECT __rows.*, (position + __shift)::INTEGER AS {NUMBER}
    FROM ({{query}}\n) AS __rows JOIN __documents USING (volume, document) WHERE position BETWEEN __first AND __last
"""
# A query that reads `voices AS __voice` can give these columns too, which spares reading that table again.
SPEAKERS = f"{terms.AGENCY} AS __agency, {terms.SIDE} AS __side"
SPEAKER_NAMES = {"__agency": "agency", "__side": "side"}
_NAMES = pa.schema(dict.fromkeys(DOCUMENT, pa.string()))


class Chosen:
    """The sentences that a query gives: `volume`, `document`, `position`, and any columns to group them by.

    A unit is those of one document that have the same groups, and speakers of one agency and side.
    """

    def __init__(self, files: DuckDBPyConnection, query: str, parameters: Parameters = ()) -> None:
        self.files = files
        given = columns_of(files, query, SENTENCE, parameters)
        scored = [name for name in given if name == "probability"]
        keys = [*DOCUMENT, *(name for name in given if name not in (*SENTENCE, *scored))]
        groups, group, (position, *scores) = read_rows(files, query, keys, ["position", *scored], parameters)

        self.documents, document = Grouping.of(groups, DOCUMENT)
        first, last = (np.full(len(self.documents), end, position.dtype) for end in (2**31 - 1, 0))
        np.minimum.at(first, of_row := document[group], position)
        np.maximum.at(last, of_row, position)
        shift = np.cumsum(last - first + 1) - last - 1
        # The range after the last document's is empty.
        self._ranges = np.r_[first, 1], np.r_[last, 0], np.r_[shift, 0]
        # Sentences are numbered in order of document and position. Those between two chosen ones get a number too.
        self.size, sentence = int((last - first + 1).sum()), (position + shift[of_row]).astype(np.int32)
        # The query's own scores, if it has any.
        self.scores = self.spread(sentence, scores[0].astype(float), np.nan) if scores else None

        if SPEAKER_NAMES.keys() <= {*given}:
            unit, group, voices = group, np.arange(len(groups)), groups[[*SPEAKER_NAMES]]
        else:
            voices, voice = self._voices()
            unit, group, voice = factorize(group, voice[sentence], len(voices))
            voices = voices.iloc[voice].reset_index(drop=True)
        # For each unit: its groups, its row of `documents`, and its speakers.
        self.groups = groups.drop(columns=[*SPEAKER_NAMES], errors="ignore").iloc[group].reset_index(drop=True)
        self.document, self.voices = document[group], voices.rename(columns=SPEAKER_NAMES)
        # Sentences by units. A sentence can be in several, but counts once in each.
        self.in_unit = sparse.csr_array((np.ones(len(unit), bool), (sentence, unit)), shape=(self.size, len(group)))

    def _voices(self) -> tuple[pd.DataFrame, np.ndarray]:
        """The speakers as the error model knows them, and each sentence's row of those."""
        printed, voice, (spoken,) = self.read("FROM voices", [*SPEAKER_NAMES.values()])
        # The added row of nulls is for a sentence with no voice.
        self.files.register("__voices", printed.reindex(range(len(printed) + 1)).astype("str"))
        names, codes = Grouping.of(self.files.sql(f"SELECT {SPEAKERS} FROM __voices AS __voice").df(), [*SPEAKER_NAMES])
        return names, self.spread(spoken, codes[voice], codes[-1])

    def for_another_thread(self) -> Chosen:
        """Its connection has the same tables and views, but for those that are registered or temporary."""
        other = copy(self)
        other.files = quiet(self.files.cursor())
        return other

    def numbered(self, query: str) -> str:
        """Another query's rows on these documents, with the sentence's number. It holds until the next such call."""
        first, last, shift = (each[:-1] for each in self._ranges)
        self.files.register("__documents", self.documents.assign(__first=first, __last=last, __shift=shift))
        return NUMBERED.format(query=query)

    def read(self, query: str, keys: Sequence[str] = (), values: Sequence[str] = ()) -> Rows:
        """Another query's rows on these documents. The first of their values is the sentence's number."""
        return read_rows(self.files, self.numbered(query), keys, [NUMBER, *values])

    def places_of(self, rows: pd.DataFrame | pa.Table) -> np.ndarray:
        """For rows with a `volume` and a `document`: each one's row of `documents`, or -1."""
        return pc.index_in(_names(rows), _names(self.documents)).fill_null(-1).to_numpy()

    def places_of_numbers(self, sentences: np.ndarray) -> np.ndarray:
        first, _, shift = self._ranges
        return np.searchsorted((first + shift)[:-1], sentences, "right") - 1

    def numbers(self, place: np.ndarray, position: np.ndarray) -> np.ndarray:
        """Those of some sentences, given their documents' places. It is -1 for one that has none."""
        first, last, shift = (each[place] for each in self._ranges)
        return np.where((first <= position) & (position <= last), position + shift, -1).astype(np.int32)

    def spread(self, sentences: np.ndarray, values: np.ndarray, otherwise: float) -> np.ndarray:
        """An array with a value for each number."""
        every = np.full(self.size, otherwise, values.dtype)
        every[sentences] = values
        return every


def _names(rows: pd.DataFrame | pa.Table) -> pa.ChunkedArray:
    volume, document = pa.table({name: rows[name] for name in DOCUMENT}).cast(_NAMES).columns
    return pc.binary_join_element_wise(volume, document, "/")
