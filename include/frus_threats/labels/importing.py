"""Taking a sheet of labels into the journal: all of it or none, and only what is new."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from frus_threats.labels.constructs import get_construct, plain_name
from frus_threats.labels.frames import draw_order, drawn_frames
from frus_threats.labels.journal import Answer, Journal, add_answers, open_journal
from frus_threats.labels.matching import GIVEN_KEY, find_homes, place_all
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
        answers = _with_true_draws(journal, _at_home(journal, rows))
        new, outdated = _new(journal, answers)
        add_answers(journal, new)
    numbers = dict(zip(answers, rows.values(), strict=True))
    left_out = [*_outdated([numbers[each] for each in outdated]), *_undecided(undecided)]
    if not new:
        return "\n".join([f"unchanged: {path} holds no new label", *left_out])
    find_homes(store)
    with open_journal(store) as journal:
        rows = dict(zip(_at_home(journal, rows), rows.values(), strict=True))
        new = _at_home(journal, new)
        random = {(frame.construct, *key) for frame in drawn_frames(journal) for key in frame.sample}
    return "\n".join([*_counts(new, random), *_unattached(store, rows), *left_out])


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


def _new(journal: Journal, answers: list[Answer]) -> tuple[list[Answer], list[Answer]]:
    """The rows to add, and those that would undo a later correction.

    Such a row says what it said at its last import, or is in a sheet that says only what was said before.
    """
    current, imported, ever, through_draw = {}, {}, set(), set()
    for row in journal.execute(f"SELECT {', '.join(Answer._fields)} FROM standing WHERE value NOT NULL ORDER BY id"):
        known = Answer(*row)
        current[identity(known)] = _claim(known)
        ever.add(_claim(known))
        through_draw.add((identity(known), known.draw))
        if known.queue == "imported":
            imported[identity(known)] = _claim(known)
    old = ever if ever.issuperset(map(_claim, answers)) else set(imported.values())
    new: list[Answer] = []
    outdated: list[Answer] = []
    for each in answers:
        if each.draw and (identity(each), each.draw) not in through_draw:
            new.append(each)
        elif _claim(each) != current.get(identity(each)):
            (outdated if _claim(each) in old else new).append(each)
    return new, outdated


def _claim(answer: Answer) -> tuple[object, ...]:
    return identity(answer), answer.value, answer.coder_kind


def _outdated(numbers: list[int]) -> list[str]:
    message = (
        f"Rows {_listed(numbers)} were left out: they give a label that their coder has corrected since. "
        "To change it back, use Correct in the workbench."
    )
    return [message] if numbers else []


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
