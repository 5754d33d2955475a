"""Revising a construct's codebook or words, and deciding which of its labels go on counting."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import unified_diff
from itertools import pairwise

from frus_threats.errors import FrusError
from frus_threats.labels.construct_rules import checked_codebook, checked_words
from frus_threats.labels.constructs import Construct, own_construct, record_revision, revisions
from frus_threats.labels.journal import open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.store import Store


class EditConflict(FrusError):
    """The edit would undo one that its author has not seen."""

    def __init__(self, theirs: Construct, present: Construct, draft: Construct) -> None:
        super().__init__(
            f"Nothing was saved: {theirs.author} revised {present.name} at {theirs.saved_at[:16]} UTC, "
            "and your edit may undo theirs."
        )
        self.present, self.changes = present, differences(present, draft)


def revise(
    store: Store,
    name: str,
    author: str,
    *,
    codebook: str | None = None,
    words: Iterable[str] | None = None,
    keep_labels: bool = False,
    seen: int | None = None,
) -> tuple[Construct, Construct]:
    """The construct before and after. A new codebook supersedes the earlier labels, unless `keep_labels`.

    `seen` is the revision that the author started from. Without it, only their own edits are taken as seen.
    """
    codebook = None if codebook is None else checked_codebook(codebook)
    words = None if words is None else checked_words(words)
    with open_journal(store, write=True) as journal:
        present = own_construct(journal, name)
        past = revisions(journal, present.name)
        draft = replace(
            present, codebook=codebook or present.codebook, words=present.words if words is None else tuple(words)
        )
        draft = replace(draft, superseded=_superseded(journal, past, draft.codebook_version, keep_labels))
        if draft == present:
            return present, present
        if theirs := _unseen_edit(past, draft, author, seen):
            raise EditConflict(theirs, present, draft)
        return present, record_revision(journal, draft, author)


def differences(before: Construct, after: Construct) -> list[str]:
    """The lines that go, after a minus, and those that come, after a plus."""
    old, new = ([*each.codebook.splitlines(), f"Search words: {', '.join(each.words)}"] for each in (before, after))
    return [line for line in list(unified_diff(old, new, n=0, lineterm=""))[2:] if not line.startswith("@@")]


def _superseded(journal: Journal, past: Sequence[Construct], version: str, keep_labels: bool) -> frozenset[str]:
    versions = [each.codebook_version for each in past]
    counted = [n for n, each in enumerate(past, 1) if version in versions[:n] and version not in each.superseded]
    if counted:
        # Going back to a codebook brings back the labels that last counted with it.
        then = counted[-1]
        superseded = past[then - 1].superseded | (set(versions[then:]) - set(versions[:then]))
    else:
        given = "SELECT DISTINCT coalesce(codebook_version, '') FROM answers WHERE construct = ?"
        superseded = frozenset({"", *versions, *(row[0] for row in journal.execute(given, [past[-1].name]))})
    others = [each for each in past if each.codebook_version != version]
    if keep_labels and others:
        superseded &= others[-1].superseded
    return superseded - {version}


def _unseen_edit(past: Sequence[Construct], draft: Construct, author: str, seen: int | None) -> Construct | None:
    if seen is not None:
        return None if seen == past[-1].revision else past[-1]
    for field in ("codebook", "words"):
        edits = [new for old, new in pairwise(past) if getattr(old, field) != getattr(new, field)]
        if edits and edits[-1].author != author and getattr(draft, field) != getattr(past[-1], field):
            return edits[-1]
    return None
