"""What a sheet would change in the journal, and whether the importer may change it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from shlex import quote
from typing import NamedTuple

from frus_threats.errors import FrusError
from frus_threats.labels.coders import fold_name
from frus_threats.labels.constructs import Construct
from frus_threats.labels.journal import Answer
from frus_threats.labels.journal_file import Journal
from frus_threats.labels.sheet_rows import SheetLabel, identity, listed


class Changes(NamedTuple):
    new: list[SheetLabel]
    # Those of `new` that take the place of another label, with that label.
    replacing: dict[SheetLabel, Answer]
    # Left out, as they would undo a later correction.
    outdated: list[SheetLabel]


def changes(journal: Journal, labels: list[SheetLabel], constructs: Mapping[str, Construct]) -> Changes:
    """A label of a superseded codebook is compared only with others like it."""
    groups: dict[bool, list[SheetLabel]] = {False: [], True: []}
    for label in labels:
        groups[constructs[label.answer.construct].supersedes(label.answer.codebook_version)].append(label)
    counting, superseded = (_changes(journal, group, is_superseded) for is_superseded, group in groups.items())
    return Changes(
        counting.new + superseded.new,
        counting.replacing | superseded.replacing,
        counting.outdated + superseded.outdated,
    )


def _changes(journal: Journal, labels: list[SheetLabel], superseded: bool) -> Changes:
    """A row is outdated if it says what it said at its last import, or if its sheet says only what was said before."""
    current, imported, ever, through_draw = {}, {}, set(), set()
    given = "FROM history WHERE value NOT NULL AND undone_at IS NULL AND superseded = ? ORDER BY turn"
    for row in journal.execute(f"SELECT {', '.join(Answer._fields)} {given}", [superseded]):
        known = Answer(*row)
        current[identity(known)] = known
        ever.add(_claim(known))
        through_draw.add((identity(known), known.draw))
        if known.queue == "imported":
            imported[identity(known)] = _claim(known)
    old = ever if ever.issuperset(_claim(label.answer) for label in labels) else set(imported.values())
    found = Changes([], {}, [])
    for label in labels:
        answer = label.answer
        standing = current.get(identity(answer))
        differs = standing is None or _claim(answer) != _claim(standing)
        if differs and _claim(answer) in old and (not answer.draw or (identity(answer), answer.draw) in through_draw):
            found.outdated.append(label)
        elif differs or (answer.draw and (identity(answer), answer.draw) not in through_draw):
            found.new.append(label)
            if differs and standing:
                found.replacing[label] = standing
    return found


def check_allowed(path: Path, found: Changes, importer: str | None, replace: Collection[str]) -> None:
    """Coders may correct their own labels, but must be named: a login name may be shared, and a sheet passed on."""
    vouched = set(map(fold_name, replace))
    refused = defaultdict(list)
    for label in found.new:
        answer, replaced = label.answer, found.replacing.get(label)
        if fold_name(answer.coder) in vouched or not (replaced or label.edited):
            continue
        by_model = replaced is not None and (replaced.coder_kind, answer.coder_kind) == ("person", "model")
        if by_model or fold_name(answer.coder) != fold_name(importer or ""):
            refused[answer.coder, by_model].append(label.row)
    if refused:
        causes = [
            f"It would replace {len(rows):,} of {coder}'s labels{' with those of a model' * by_model} "
            f"(rows {listed(rows)}). If these are {coder}'s own corrections, add --replace {quote(coder)}."
            for (coder, by_model), rows in refused.items()
        ]
        advice = "To keep both, clear the sheet's coder cells, if it has any, and give another name with --coder."
        raise FrusError("\n  ".join([f"Nothing was imported from {path}:", *causes, advice]))


def _claim(answer: Answer) -> tuple[object, ...]:
    return identity(answer), answer.value, answer.coder_kind
