"""What can be labelled: the built-in constructs, and users' own."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from frus_threats.errors import FrusError
from frus_threats.labels.construct_events import present_names, retired_names
from frus_threats.labels.construct_rules import (
    BUILT_IN_WORDS,
    checked_codebook,
    checked_name,
    checked_words,
    plain_name,
)
from frus_threats.labels.journal import open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.settings import INCLUDE
from frus_threats.store import Store, digest

CODEBOOK_VERSION = re.compile(r"cb-[0-9a-f]{10}")
# The built-in constructs share one codebook.
YES_MEANS = {
    "threat": "a perceived threat of degree 1 or 2",
    "danger": "a perceived threat of degree 2",
    "issued": "an issued threat",
}


@dataclass(frozen=True)
class Construct:
    name: str
    codebook: str
    words: tuple[str, ...]
    built_in: bool
    # The versions of the codebook whose labels no longer count. "" stands for labels that have no version.
    superseded: frozenset[str] = frozenset()
    retired: bool = False
    former_names: tuple[str, ...] = field(default=(), compare=False)
    # Its row in the journal, and who saved that when.
    revision: int = field(default=0, compare=False)
    author: str = field(default="", compare=False)
    saved_at: str = field(default="", compare=False)

    @property
    def codebook_version(self) -> str:
        return version_of(self.codebook)

    @property
    def yes_means(self) -> str | None:
        return YES_MEANS.get(self.name)

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.former_names

    @property
    def status(self) -> str:
        return "built in" if self.built_in else "retired" if self.retired else "your own"

    def supersedes(self, codebook_version: str | None) -> bool:
        return (codebook_version or "") in self.superseded

    def outdates(self, codebook_version: str | None) -> bool:
        """Whether a classifier that learnt this codebook no longer measures the construct."""
        return self.retired or self.supersedes(codebook_version)


def version_of(codebook: str) -> str:
    """The same in every home for the same text. The letters keep a spreadsheet from taking it for a number."""
    return f"cb-{digest(codebook.split())[:10]}"


def constructs(store: Store, *, with_retired: bool = False) -> list[Construct]:
    """The built-in constructs, then users' own by name."""
    with open_journal(store) as journal:
        return [each for each in all_constructs(journal) if with_retired or not each.retired]


def construct_names(store: Store) -> list[str]:
    return [construct.name for construct in constructs(store)]


def get_construct(store: Store, name: str, *, even_if_retired: bool = False) -> Construct:
    return _find(constructs(store, with_retired=True), name, even_if_retired)


def own_construct(journal: Journal, name: str, *, even_if_retired: bool = False) -> Construct:
    construct = _find(all_constructs(journal), name, even_if_retired)
    if construct.built_in:
        raise FrusError(f"{construct.name!r} is built in, and cannot be changed.")
    return construct


def all_constructs(journal: Journal) -> list[Construct]:
    codebook = (INCLUDE / "labels" / "codebook.md").read_text(encoding="utf-8")
    built_in = (Construct(name, codebook, words, True) for name, words in BUILT_IN_WORDS.items())
    return [*built_in, *_read(journal, "id IN (SELECT max(id) FROM constructs GROUP BY name) ORDER BY name")]


def revisions(journal: Journal, name: str) -> list[Construct]:
    """A user's construct as it was after each edit. The last is in use."""
    return _read(journal, "name = ? ORDER BY id", name)


def record_codebook(journal: Journal, construct: Construct) -> str:
    """Keeps the text that answers are given under, which for a built-in construct may change with a release."""
    journal.execute("INSERT OR IGNORE INTO codebooks VALUES (?, ?)", [construct.codebook_version, construct.codebook])
    return construct.codebook_version


def save_construct(store: Store, name: str, codebook: str, words: Iterable[str], author: str) -> Construct:
    construct = Construct(checked_name(name), checked_codebook(codebook), checked_words(words), False)
    with open_journal(store, write=True) as journal:
        check_unused(journal, construct.name)
        return record_revision(journal, construct, author)


def record_revision(journal: Journal, construct: Construct, author: str) -> Construct:
    journal.execute(
        "INSERT INTO constructs (author, name, codebook, words, superseded) VALUES (?, ?, ?, ?, ?)",
        [author, construct.name, construct.codebook, *map(json.dumps, (construct.words, sorted(construct.superseded)))],
    )
    record_codebook(journal, construct)
    return revisions(journal, construct.name)[-1]


def check_unused(journal: Journal, name: str, except_by: str | None = None) -> None:
    for other in all_constructs(journal):
        if name == other.name:
            remedy = "It is retired: restore it" if other.retired else "Revise it"
            raise FrusError(f"There is already a construct {name!r}. {remedy}, or choose another name.")
        if other.name != except_by and (name == f"{other.name}_share" or other.name == f"{name}_share"):
            raise FrusError(f"`score` would give {name} and {other.name} a column of one name. Choose another.")
        if name in other.former_names and other.name != except_by:
            raise FrusError(f"{name!r} was the name of {other.name}, whose sheets may still have it. Choose another.")


def _read(journal: Journal, which: str, *parameters: str) -> list[Construct]:
    retired, renamed = retired_names(journal), present_names(journal)
    return [
        Construct(
            row["name"],
            row["codebook"],
            tuple(json.loads(row["words"])),
            built_in=False,
            superseded=frozenset(json.loads(row["superseded"])),
            retired=row["name"] in retired,
            former_names=tuple(former for former, name in renamed.items() if name == row["name"]),
            revision=row["id"],
            author=row["author"],
            saved_at=row["saved_at"],
        )
        for row in journal.execute(f"SELECT * FROM constructs WHERE {which}", parameters)
    ]


def _find(known: list[Construct], name: str, even_if_retired: bool) -> Construct:
    found = next((each for each in known if plain_name(name) in each.names), None)
    if found is None:
        names = ", ".join(each.name for each in known if not each.retired)
        raise FrusError(f"There is no construct {name[:80]!r}. There are: {names}.")
    if found.retired and not even_if_retired:
        raise FrusError(f"{found.name} is retired. To bring it back: `frus-threats constructs restore {found.name}`.")
    return found
