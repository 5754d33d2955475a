"""Taking a sheet of labels into the journal: all of it or none, and only what is new."""

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.labels.coders import check_coder, fold_name, recorded_name
from frus_threats.labels.constructs import Construct, constructs, get_construct, record_codebook
from frus_threats.labels.frames import draw_order, drawn_frames
from frus_threats.labels.journal import open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.labels.matching import GIVEN_KEY, add_homes, place_all, search_homes
from frus_threats.labels.packs import is_pack
from frus_threats.labels.sealing import is_sealed
from frus_threats.labels.sheet_changes import Changes, changes, check_allowed
from frus_threats.labels.sheet_rows import SheetLabel, contradictions, distinct, listed, read_labels, refuse
from frus_threats.labels.withdrawing import add_import
from frus_threats.store import Store


def import_labels(
    store: Store,
    path: Path,
    coder: str | None = None,
    construct: str | None = None,
    coder_kind: str = "person",
    *,
    replace: Collection[str] = (),
    dry_run: bool = False,
) -> str:
    """Says what was imported. `coder`, `construct` and `coder_kind` stand in where the sheet has no such cell.

    Only the labels of `coder`, and of the coders in `replace`, may be changed.
    """
    if is_pack(path):
        raise FrusError(f"{path} is a journal, not a sheet. Give it to `frus-threats labels merge`.")
    if coder is not None:
        check_coder(coder)
    construct = construct and get_construct(store, construct, even_if_retired=True).name
    labels, notes = read_labels(store, path, construct, coder, coder_kind)
    homes = search_homes(store, {label.answer.fingerprint for label in labels if not label.answer.volume})
    definitions = {each.name: each for each in constructs(store, with_retired=True)}
    with open_journal(store, write=True) as journal:
        journal.execute("SAVEPOINT import")
        add_homes(journal, homes)
        labels, clashes = distinct(_as_recorded(journal, labels))
        refuse(path, contradictions(clashes))
        labels = _with_true_draws(journal, labels, notes)
        found = changes(journal, labels, definitions)
        check_allowed(path, found, coder, replace)
        number = add_import(journal, path, [label.answer for label in found.new]) if found.new else None
        versions = {label.answer.codebook_version for label in found.new}
        for definition in definitions.values():
            if definition.codebook_version in versions:
                record_codebook(journal, definition)
        random = {(frame.construct, *key) for frame in drawn_frames(journal) for key in frame.sample}
        if dry_run:
            journal.execute("ROLLBACK TO import")
    if found.outdated:
        notes.append(
            f"Rows {listed(label.row for label in found.outdated)} were left out: they give a label that their coder "
            "has corrected since. To change it back, use Correct in the workbench."
        )
    if not found.new:
        return "\n".join([f"unchanged: {path} holds no new label", *notes])
    notes = [*_superseded(found.new, definitions), *_unattached(store, labels), *notes]
    if not dry_run:
        notes.append(f"If this was a mistake, `frus-threats labels withdraw {number}` takes it all back.")
    return "\n".join([*_counts(found, dry_run), _randomness(found.new, random), *notes])


def _key(label: SheetLabel) -> tuple[str | None, str | None, str]:
    return label.answer.volume, label.answer.document, label.answer.fingerprint


def _as_recorded(journal: Journal, labels: list[SheetLabel]) -> list[SheetLabel]:
    """Spells each coder one way, and gives bare texts the documents that they have been found in."""
    homes = {row[0]: {"volume": row[1], "document": row[2]} for row in journal.execute("SELECT * FROM homes")}
    spellings: dict[str, str] = {}
    names = {
        coder: spellings.setdefault(fold_name(coder), recorded_name(journal, coder))
        for coder in dict.fromkeys(label.answer.coder for label in labels)
    }
    return [
        each.changed(coder=names[each.answer.coder], **({} if each.answer.volume else homes.get(_key(each)[2], {})))
        for each in labels
    ]


def _with_true_draws(journal: Journal, labels: list[SheetLabel], notes: list[str]) -> list[SheetLabel]:
    """A label keeps its draw only if that is recorded here, and did draw its sentence.

    A column beside `label` must also be filled wherever that is. One that is filled only for threats is no sample.
    """
    draws = {label.answer.draw for label in labels}
    drawn = {(draw, *key) for draw in draws if draw for key in draw_order(journal, draw)}
    from_draw = [label for label in labels if (label.answer.draw, *_key(label)) in drawn]
    beside = defaultdict(set)
    for label in from_draw:
        beside[label.answer.construct if label.beside else None].add(label.row)
    main = beside.pop(None, set())
    patchy = {construct: main - rows for construct, rows in beside.items() if main - rows}
    notes += [
        f"The labels of {construct} only train, since rows {listed(rows)} have none. Fill those in, and import again."
        for construct, rows in patchy.items()
    ]
    random = {label for label in from_draw if not (label.beside and label.answer.construct in patchy)}
    return [label if label in random else label.changed(draw=None) for label in labels]


def _counts(found: Changes, dry_run: bool) -> list[str]:
    imported, replaced = ("Would import", "Would replace") if dry_run else ("Imported", "Replaced")
    counts = Counter((label.answer.construct, label.answer.coder, label.answer.coder_kind) for label in found.new)
    rows = defaultdict(list)
    for label in found.replacing:
        rows[label.answer.coder].append(label.row)
    return [
        *(f"{imported} {n:,} labels of {name} by {coder} ({kind})." for (name, coder, kind), n in counts.items()),
        *(
            f"{replaced} {len(numbers):,} of {coder}'s labels (rows {listed(numbers)}). "
            "The earlier ones stay in label_history."
            for coder, numbers in rows.items()
        ),
    ]


def _randomness(new: list[SheetLabel], random: set[tuple[str, str, str, str]]) -> str:
    others = [label.answer for label in new if (label.answer.construct, *_key(label)) not in random]
    if not others:
        return "All come from a recorded draw, and count as random."
    sealed = sum(is_sealed(each.volume, each.document) for each in others if each.volume and each.document)
    return (
        f"{len(new) - len(others):,} count as random. The other {len(others):,} are for training only: they are not "
        "from a draw that is recorded here, or from a stretch of one that is mostly blank."
    ) + f" {sealed:,} of those are of sealed documents, which no model learns from." * (sealed > 0)


def _superseded(new: list[SheetLabel], definitions: dict[str, Construct]) -> list[str]:
    rows = [each.row for each in new if definitions[each.answer.construct].supersedes(each.answer.codebook_version)]
    if not rows:
        return []
    return [
        f"Rows {listed(rows)} are of a codebook that has since been rewritten, so they are kept but do not count. "
        "If they follow the present one, delete the column codebook_version, and import again."
    ]


def _unattached(store: Store, labels: list[SheetLabel]) -> list[str]:
    keys = pd.DataFrame(map(_key, labels), columns=GIVEN_KEY)
    found = set(map(tuple, place_all(store, keys)[GIVEN_KEY].to_numpy()))
    rows = {label.row for label in labels if _key(label) not in found}
    if not rows:
        return []
    return [
        f"No loaded sentence matches {len(rows):,} of the rows ({listed(rows)}). "
        "Their labels are kept as unattached, and attach once their sentences are loaded."
    ]
