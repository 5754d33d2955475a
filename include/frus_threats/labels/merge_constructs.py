"""Adding another home's codebooks, and deciding which is in use."""

import json

from frus_threats.labels.construct_events import record_event, retired_names
from frus_threats.labels.constructs import version_of
from frus_threats.labels.journal_file import Journal
from frus_threats.labels.merge_names import Names, Revision, revisions


def add_constructs(journal: Journal, pack: Journal, names: Names) -> list[str]:
    lines = []
    for construct, theirs in revisions(pack).items():
        name = names.here[construct]
        ours = revisions(journal).get(name, [])
        new = [revision for revision in dict.fromkeys(theirs) if revision not in ours]
        if not new:
            continue
        if not ours:
            in_use, retired = theirs[-1], construct in retired_names(pack)
            lines.append(f"Added the construct {name}{', which is retired' * retired}.")
            if retired:
                record_event(journal, in_use.author, name, "retired")
        elif ours[-1] in theirs and theirs[-1] not in ours:
            in_use = theirs[-1]
            if in_use.codebook != ours[-1].codebook:
                lines.append(f"{name} now has the codebook that {in_use.author} saved at {in_use.saved_at[:16]} UTC.")
            if _superseded(in_use) - _superseded(ours[-1]):
                lines.append(f"Labels of {name} that were given under the earlier codebook stay, but no longer count.")
        else:
            in_use = _also_superseding(ours, theirs[-1])
            lines.append(f"{name} keeps its codebook and words. The other home's are on record.")
        journal.executemany(
            f"INSERT INTO constructs (name, {', '.join(Revision._fields)}) VALUES (?, ?, ?, ?, ?, ?)",
            [(name, *revision) for revision in new if revision != in_use] + [(name, *in_use)],
        )
    return lines


def _superseded(revision: Revision) -> set[str]:
    return set(json.loads(revision.superseded))


def _also_superseding(ours: list[Revision], theirs: Revision) -> Revision:
    """Labels of a codebook that only the other home has had, and has given up, must not start to count here."""
    given_up = _superseded(theirs) - {"", *(version_of(each.codebook) for each in ours)}
    return ours[-1]._replace(superseded=json.dumps(sorted(_superseded(ours[-1]) | given_up)))
