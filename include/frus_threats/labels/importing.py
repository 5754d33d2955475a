"""Taking a sheet of labels into the journal: all of it or none, and only what is new."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from frus_threats.labels.constructs import get_construct, plain_name
from frus_threats.labels.frames import draw_order, drawn_frames
from frus_threats.labels.journal import Answer, Journal, add_answers, open_journal
from frus_threats.labels.places import GIVEN_KEY, find_homes, place_all
from frus_threats.labels.sheet_rows import identity, read_answers
from frus_threats.store import Store

ROWS_SHOWN = 10


def import_labels(
    store: Store, path: Path, coder: str, construct: str | None = None, coder_kind: str = "person"
) -> str:
    """Says what was imported. `coder`, `construct` and `coder_kind` stand in where the sheet has no such cell."""
    construct = construct and get_construct(store, plain_name(construct)).name
    rows, undecided = read_answers(store, path, construct, coder, coder_kind)
    with open_journal(store, write=True) as journal:
        new = _new(journal, _with_true_draws(journal, _at_home(journal, rows)))
        add_answers(journal, new)
    if not new:
        return "\n".join([f"unchanged: {path} holds no new label", *_undecided(undecided)])
    find_homes(store)
    with open_journal(store) as journal:
        rows = dict(zip(_at_home(journal, rows), rows.values(), strict=True))
        new = _at_home(journal, new)
        random = {(frame.construct, *key) for frame in drawn_frames(journal) for key in frame.sample}
    return "\n".join([*_counts(new, random), *_unattached(store, rows), *_undecided(undecided)])


def _at_home(journal: Journal, answers: Iterable[Answer]) -> list[Answer]:
    """Gives bare texts the documents that they have been found in."""
    homes = {row[0]: {"volume": row[1], "document": row[2]} for row in journal.execute("SELECT * FROM homes")}
    return [each if each.volume else each._replace(**homes.get(each.fingerprint, {})) for each in answers]


def _with_true_draws(journal: Journal, answers: list[Answer]) -> list[Answer]:
    """A row keeps its draw only if that is recorded here, and did draw its sentence."""
    drawn = {(draw, *key) for draw in {each.draw for each in answers} if draw for key in draw_order(journal, draw)}
    return [
        each if (each.draw, each.volume, each.document, each.fingerprint) in drawn else each._replace(draw=None)
        for each in answers
    ]


def _new(journal: Journal, answers: list[Answer]) -> list[Answer]:
    """A row that says what it said at its last import is not new, so an old sheet cannot undo a later correction."""
    current, imported, through_draw = {}, {}, set()
    for row in journal.execute(f"SELECT {', '.join(Answer._fields)} FROM standing WHERE value NOT NULL ORDER BY id"):
        known = Answer(*row)
        current[identity(known)] = known.value, known.coder_kind
        through_draw.add((identity(known), known.draw))
        if known.queue == "imported":
            imported[identity(known)] = known.value, known.coder_kind
    return [
        each
        for each in answers
        if (each.value, each.coder_kind) not in (current.get(identity(each)), imported.get(identity(each)))
        or (each.draw and (identity(each), each.draw) not in through_draw)
    ]


def _counts(new: list[Answer], random: set[tuple[str, str, str, str]]) -> list[str]:
    counts = Counter((each.construct, each.coder, each.coder_kind) for each in new)
    drawn = sum((each.construct, each.volume, each.document, each.fingerprint) in random for each in new)
    return [
        *(
            f"Imported {n:,} labels of {construct} by {coder} ({kind})."
            for (construct, coder, kind), n in counts.items()
        ),
        f"{drawn:,} count as random. The other {len(new) - drawn:,} are for training only: they are not from a draw "
        "that is recorded here, or from a stretch of one that is mostly blank."
        if drawn < len(new)
        else "All come from a recorded draw, and count as random.",
    ]


def _unattached(store: Store, rows: dict[Answer, int]) -> list[str]:
    keys = [(each.volume, each.document, each.fingerprint) for each in rows]
    found = set(map(tuple, place_all(store, pd.DataFrame(keys, columns=GIVEN_KEY))[GIVEN_KEY].to_numpy()))
    numbers = sorted({number for key, number in zip(keys, rows.values(), strict=True) if key not in found})
    if not numbers:
        return []
    return [
        f"No loaded sentence matches {len(numbers):,} of the rows ({_listed(numbers)}). "
        "Their labels are kept as unattached, and attach once their sentences are loaded."
    ]


def _undecided(numbers: list[int]) -> list[str]:
    message = (
        f"Rows {_listed(numbers)} were left out: they give both labels to a sentence that FRUS prints more than once. "
        "Add the columns volume and document to say which printing each is."
    )
    return [message] if numbers else []


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers[:ROWS_SHOWN])) + (", …" if len(numbers) > ROWS_SHOWN else "")
