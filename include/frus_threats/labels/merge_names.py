"""Which coder and construct here each one of a pack is, and where only the user can say."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from shlex import quote
from typing import NamedTuple

from frus_threats.errors import FrusError
from frus_threats.labels.coders import check_coder, fold_name, recorded_name
from frus_threats.labels.construct_events import present_names
from frus_threats.labels.construct_rules import checked_name, plain_name
from frus_threats.labels.journal_file import Journal

# Whoever logs in under it here could undo and correct the answers that arrive under it.
BUILT_IN_LOGIN = "admin"


class Revision(NamedTuple):
    saved_at: str
    author: str
    codebook: str
    words: str
    superseded: str


@dataclass
class Names:
    """From the pack's name to the name here."""

    here: dict[str, str] = field(default_factory=dict)
    # The pack's names that the user has spoken for.
    confirmed: set[str] = field(default_factory=set)
    conflicts: list[str] = field(default_factory=list)


def revisions(journal: Journal) -> dict[str, list[Revision]]:
    """Each construct's codebooks. The last is in use."""
    found: dict[str, list[Revision]] = {}
    for name, *revision in journal.execute(f"SELECT name, {', '.join(Revision._fields)} FROM constructs ORDER BY id"):
        found.setdefault(name, []).append(Revision(*revision))
    return found


def coder_names(journal: Journal, pack: Journal, asked: Mapping[str, str]) -> Names:
    """A name alone does not make two coders one: every home has an `admin`. An answer that both homes hold does."""
    ours = dict(map(tuple, journal.execute("SELECT uid, coder FROM history")))
    answers = pack.execute("SELECT uid, coder FROM history ORDER BY id").fetchall()
    shared = {coder: ours[uid] for uid, coder in answers if uid in ours}
    theirs = {fold_name(coder): coder for coder in dict.fromkeys(coder for _, coder in answers)}
    asked = {fold_name(coder): name for coder, name in asked.items()}
    _check_known(asked, theirs, "coder")
    names, taken = Names(), set(map(fold_name, {*ours.values(), BUILT_IN_LOGIN}))
    spellings: dict[str, str] = {}
    for folded, coder in theirs.items():
        name = asked.get(folded) or shared.get(coder, coder)
        check_coder(name)
        names.here[coder] = spellings.setdefault(fold_name(name), recorded_name(journal, name))
        if folded in asked:
            names.confirmed.add(coder)
        elif coder not in shared and folded in taken:
            advice = coder_advice(coder, names.here[coder])
            names.conflicts.append(f"Both homes have a coder {coder}, with no answer in common. {advice}")
    return names


def coder_advice(coder: str, here: str) -> str:
    return (
        f"If they are one person, add --coder {quote(f'{coder}={here}')}, and the later of two answers counts. "
        f"If not, add --coder {quote(f'{coder}=NEW_NAME')}."
    )


def construct_names(journal: Journal, pack: Journal, asked: Mapping[str, str]) -> Names:
    """Two constructs are one if their codebooks are equal, or if one is a revision of the other."""
    ours, theirs = revisions(journal), revisions(pack)
    asked = {plain_name(construct): checked_name(name) for construct, name in asked.items()}
    _check_known(asked, theirs, "construct of its own named")
    names, renamed = Names(confirmed=set(asked)), present_names(journal)
    for construct, versions in theirs.items():
        # It may have been merged before, under another name.
        candidates = sorted(ours, key=lambda name: name != construct)
        relatives = (name for version in reversed(versions) for name in candidates if version in ours[name])
        name = asked.get(construct) or next(relatives, None) or checked_name(construct)
        name = names.here[construct] = renamed.get(name, name)
        own = ours.setdefault(name, versions)
        if construct not in asked and not _same_or_revised(own, versions):
            names.conflicts.append(
                f"The construct {construct} has another codebook than {name} has here. To keep both, add --construct "
                f"{construct}=NEW_NAME. To pool them under the codebook here, add --construct {construct}={name}."
            )
    return names


def _same_or_revised(ours: list[Revision], theirs: list[Revision]) -> bool:
    return ours[-1].codebook.split() == theirs[-1].codebook.split() or ours[-1] in theirs or theirs[-1] in ours


def _check_known(asked: Mapping[str, str], known: Mapping[str, object], what: str) -> None:
    for name in asked.keys() - known.keys():
        raise FrusError(f"The file has no {what} {name!r}. It has: {', '.join(known) or 'none'}.")
