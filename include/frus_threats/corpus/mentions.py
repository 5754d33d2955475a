"""The states and blocs that each sentence names, as of its document's year. A mention does not show who is feared."""

from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.actor_names import Words, actor_named
from frus_threats.corpus.actors import UNITED_STATES, actors, ccode
from frus_threats.corpus.name_matching import GOVERNMENT_OF, find_names

_KEYS = ["volume", "document", "position"]


def find_mentions(sentences: pa.Table, documents: pa.Table | None = None) -> pa.Table:
    """One row for each sentence and actor: volume, document, position, actor, kind, ccode.

    `sentences` needs those keys and `text`. `documents` needs volume, document and date, in the volumes' order.
    """
    rows, names = find_names(sentences["text"])
    keys = sentences.select(_KEYS).take(rows)
    places = _ids(keys).dictionary_encode()
    dated = {} if documents is None else _years(documents)
    years = [dated.get(one) for one in places.dictionary.to_pylist()]
    place = places.indices.to_pylist()
    named = _actors(names, place, years)
    found = sorted(
        {
            (row, actor, ccode(actor, years[one]))
            for row, actor, one in zip(rows.tolist(), named, place, strict=True)
            if actor and actors()[actor].kind != "organization"
        }
    )
    return (
        sentences.select(_KEYS)
        .take(np.array([row for row, _, _ in found], int))
        .append_column("actor", pa.array([actor for _, actor, _ in found], pa.string()))
        .append_column("kind", pa.array([actors()[actor].kind for _, actor, _ in found], pa.string()))
        .append_column("ccode", pa.array([code for _, _, code in found], pa.int32()))
    )


def _ids(table: pa.Table) -> pa.Array:
    volume, document = (table[key].cast(pa.string()).combine_chunks() for key in ("volume", "document"))
    return pc.binary_join_element_wise(volume, document, "/")


def _years(documents: pa.Table) -> dict[str, int | None]:
    """Each document's year. One with no date takes the year of the one before it, or else after it."""
    years = pc.fill_null_backward(pc.fill_null_forward(pc.year(documents["date"])))
    return dict(zip(_ids(documents).to_pylist(), years.to_pylist(), strict=True))


def _actors(names: list[Words], documents: list[int], years: list[int | None]) -> list[str | None]:
    """The actor of each name. "GOI" is the state in I that its document, or else all of them, names most."""
    named = [
        None if name in GOVERNMENT_OF else actor_named(name, years[document])
        for name, document in zip(names, documents, strict=True)
    ]
    counts: dict[tuple[int | None, str], Counter[str]] = defaultdict(Counter)
    for (document, actor), count in Counter(zip(documents, named, strict=True)).items():
        if actor and actor != UNITED_STATES and actors()[actor].kind == "state":
            for initial in {word[0] for word in actor.split()}:
                counts[document, initial][actor] += count
                counts[None, initial][actor] += count
    for index, name in enumerate(names):
        if name in GOVERNMENT_OF:
            initial = name[0][-1]
            if states := counts[documents[index], initial] or counts[None, initial]:
                named[index] = states.most_common(1)[0][0]
    return named
