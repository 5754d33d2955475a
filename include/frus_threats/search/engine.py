"""Gives the rows of `Criteria.sql()`. DuckDB picks the documents, and each volume's index picks their sentences."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain
from operator import and_, or_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.porter import stem
from frus_threats.search.catalogue import Catalogue, catalogue_of
from frus_threats.search.criteria import Criteria
from frus_threats.search.query import AllOf, Not, Query, Term, with_terms
from frus_threats.search.scores import UNSCORED
from frus_threats.search.side_tables import NAME_WORDS, SIDE_TABLES, column_by_row, equal_to, naming
from frus_threats.store.snapshot import Snapshot

_SIDE_COLUMNS = tuple(chain.from_iterable(SIDE_TABLES.values()))
COLUMNS = (
    *("volume", "document", "position", "date", "kind", "sender", "recipient", "title"),
    *("text", "probability", "predicted", "model_id", "url"),
    *(*_SIDE_COLUMNS, "in_frame", "date_precision"),
)
_NO_ROWS = pa.table({name: [] for name in COLUMNS})
# A sentence's key is its document's rank, then its row in this many bits. Keys sort as a search by date does.
_ROW_BITS = 32


@dataclass(frozen=True)
class Results:
    # As asked, but with the forms of each stem spelled out.
    criteria: Criteria
    sentences: int
    documents: int
    rows: pa.Table


def search(snapshot: Snapshot, criteria: Criteria, start: int, stop: int) -> Results:
    """Counts all that matches, and returns the rows from `start` up to `stop`."""
    catalogue = catalogue_of(snapshot)
    passes = catalogue.passing(criteria.documents_sql())
    if criteria.collection:
        passes &= catalogue.members(criteria.collection)
    volumes = catalogue.volumes_with(passes)
    criteria = with_forms(catalogue, volumes, criteria)
    keys, probabilities = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
    has_match = np.zeros_like(passes)
    for volume in volumes:
        rows, ranks = matching_rows(catalogue, criteria, volume, passes)
        has_match[ranks] = True
        keys.append(ranks << _ROW_BITS | rows)
        if criteria.order == "score" and len(rows):
            probabilities.append(catalogue.scores(volume, criteria.construct).probability[rows])
    found = np.concatenate(keys)
    first = _highest(found, np.concatenate(probabilities), stop) if criteria.order == "score" else _least(found, stop)
    return Results(criteria, len(found), int(has_match.sum()), _describe(catalogue, criteria, first[start:]))


def prepare(snapshot: Snapshot) -> None:
    """Reads what a search of all volumes may need, so that it need not wait. It takes seconds for the whole archive."""
    catalogue = catalogue_of(snapshot)
    for collection in (None, *snapshot.column("SELECT DISTINCT collection FROM collections")):
        catalogue.members(collection)
    for volume in catalogue.volumes:
        catalogue.indexes[volume].open()
        catalogue.scores(volume, Criteria.construct)
        for name, *_ in SIDE_TABLES.values():
            column_by_row(snapshot, catalogue.indexes[volume], volume, name)


def with_forms(catalogue: Catalogue, volumes: list[str], criteria: Criteria) -> Criteria:
    """Puts in the place of each stem the words of these volumes that have it."""

    def forms(word: str) -> tuple[str, ...]:
        found = (catalogue.indexes[volume].forms(stem(word)) for volume in volumes)
        return (word,) if word.endswith("*") else tuple(sorted({word}.union(*found)))

    def spelled_out(term: Term) -> Term:
        return Term(tuple(forms(word) for (word,) in term.phrase)) if term.by_stem else term

    return replace(criteria, text=criteria.text and with_terms(criteria.text, spelled_out))


def matching_rows(
    catalogue: Catalogue, criteria: Criteria, volume: str, passes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """With the ranks of their documents. Scores and side tables are read only where the words are found."""
    index, rank_of_ordinal = catalogue.indexes[volume], catalogue.rank_of_ordinal[volume]
    column = partial(column_by_row, catalogue.snapshot, index, volume)

    def spoken_by(term: Term) -> np.ndarray:
        return reduce(or_, (naming(column(name), term.phrase) for name in NAME_WORDS))

    found = catalogue.sentences_in(volume, passes)
    if criteria.text:
        found &= _holds(criteria.text, lambda term: index.has_phrase(term.phrase))
    if found.any():
        if criteria.speaker:
            found &= _holds(criteria.speaker, spoken_by)
        for name, value in criteria.equal:
            found &= equal_to(column(name), value)
        if criteria.flagged:
            found &= catalogue.scores(volume, criteria.construct).predicted & index.in_frame
        if criteria.min_score is not None:
            found &= catalogue.scores(volume, criteria.construct).probability >= np.float32(criteria.min_score)
    rows = np.flatnonzero(found)
    return rows, rank_of_ordinal.take(index.ordinals.take(rows))


def _holds(query: Query, has: Callable[[Term], np.ndarray]) -> np.ndarray:
    match query:
        case Term():
            return has(query)
        case Not(part):
            return ~_holds(part, has)
        case _:
            return reduce(and_ if isinstance(query, AllOf) else or_, (_holds(part, has) for part in query.parts))


def _least(keys: np.ndarray, count: int) -> np.ndarray:
    return np.sort(np.partition(keys, count)[:count] if count < len(keys) else keys)


def _highest(keys: np.ndarray, probabilities: np.ndarray, count: int) -> np.ndarray:
    """The keys of the highest probabilities, with ties by key. Only those are sorted."""
    border = np.partition(probabilities, -count)[-count] if count < len(keys) else -np.inf
    above = probabilities > border
    order = np.lexsort((keys[above], -probabilities[above]))
    return np.concatenate([keys[above][order], _least(keys[probabilities == border], count - len(order))])


def _describe(catalogue: Catalogue, criteria: Criteria, keys: np.ndarray) -> pa.Table:
    """The columns of each sentence, and those of its document."""
    if not len(keys):
        return _NO_ROWS
    snapshot, (ranks, rows) = catalogue.snapshot, np.divmod(keys, 1 << _ROW_BITS)
    pieces, model_id = [], next(iter(snapshot.column("SELECT model_id FROM model_in_use")), None)
    for volume, places in catalogue.by_volume(ranks):
        index, wanted, scores = catalogue.indexes[volume], rows[places], catalogue.scores(volume, criteria.construct)
        unscored = scores.probability[wanted] == UNSCORED
        own = {
            "place": places,
            "text": index.texts(wanted),
            "model_id": pc.if_else(unscored, None, pa.scalar(model_id, pa.string())),
            **{name: index.sentences[name].take(wanted) for name in ("position", "in_frame")},
            **{name: pa.array(values[wanted], mask=unscored) for name, values in scores._asdict().items()},
        }
        for name in _SIDE_COLUMNS:
            own[name] = column_by_row(snapshot, index, volume, name).take(wanted).dictionary_decode()
        pieces.append(pa.table(own))
    sentences = pa.concat_tables(pieces).sort_by("place")
    headings = catalogue.documents(ranks)
    return pa.table({name: (sentences if name in sentences.column_names else headings)[name] for name in COLUMNS})
