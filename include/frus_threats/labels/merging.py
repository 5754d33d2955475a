"""Adding another home's labels, draws and constructs to this one's: all of them or none, and only what is new."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from frus_threats.errors import FrusError
from frus_threats.labels.attributions import WHO_FEARS_WHOM
from frus_threats.labels.coders import enrol
from frus_threats.labels.construct_rules import BUILT_IN_WORDS
from frus_threats.labels.journal import KEY, Answer, open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.labels.merge_constructs import add_constructs
from frus_threats.labels.merge_names import Names, coder_advice, coder_names, construct_names, revisions
from frus_threats.labels.packs import open_pack
from frus_threats.sources.base import is_safe_id
from frus_threats.store import Store

ANSWER_COLUMNS = [*Answer._fields, "uid", "given_at", "not_before"]
# A draw's purpose stays behind, or the Random queue of a namesake here would follow it.
COPIED = {
    "frames": "frame, sentences, documents",
    "draws": "draw, drawn_at, frame, stratum, seed",
    "drawn": "draw, rank, volume, document, fingerprint",
    "homes": "fingerprint, volume, document",
    "codebooks": "version, codebook",
}

_Labels = dict[tuple[str | None, ...], dict[str, Any]]


def merge(
    store: Store, path: Path, coders: Mapping[str, str] | None = None, constructs: Mapping[str, str] | None = None
) -> str:
    """Says what was merged. `coders` and `constructs` give the names here for names in the pack."""
    with open_pack(path) as pack, open_journal(store, write=True) as journal:
        _check_names(path, pack)
        coder = coder_names(journal, pack, coders or {})
        construct = construct_names(journal, pack, constructs or {})
        _refuse(path, [*coder.conflicts, *construct.conflicts])
        changes = journal.total_changes
        copied = {table: _copy(journal, pack, table, columns) for table, columns in COPIED.items()}
        lines = add_constructs(journal, pack, construct)
        before = _current(journal)
        known = {row[0] for row in journal.execute("SELECT uid FROM history")}
        lines += _add_answers(journal, pack, coder, construct)
        passed_over = known | {row[0] for row in journal.execute("SELECT uid FROM history WHERE superseded")}
        arriving = (_renamed(row, coder, construct) for row in _current(pack).values() if row["uid"] not in passed_over)
        lines += _settle(path, *_contested(before, _current(journal), arriving), coder)
        if copied["draws"]:
            lines.append(f"Added {copied['draws']:,} draws. Labels that were random there are random here.")
        if journal.total_changes == changes:
            return f"unchanged: {path} holds nothing new"
    return "\n".join(lines) or f"Merged {path}, which changes no label."


def _check_names(path: Path, pack: Journal) -> None:
    """Volumes are fetched by their ids, and constructs' names become those of files."""
    volumes = [row[0] for row in pack.execute("SELECT DISTINCT volume FROM history WHERE volume NOT NULL")]
    constructs = {row[0] for row in pack.execute("SELECT DISTINCT construct FROM answers")}
    _refuse(path, [f"{volume[:80]!r} is not a volume's id." for volume in volumes if not is_safe_id(volume)])
    _refuse(
        path,
        [
            f"{name[:80]!r} has no codebook."
            for name in constructs - {*BUILT_IN_WORDS, WHO_FEARS_WHOM, *revisions(pack)}
        ],
    )


def _refuse(path: Path, conflicts: list[str]) -> None:
    if conflicts:
        raise FrusError("\n  ".join([f"Nothing was merged from {path}:", *conflicts]))


def _copy(journal: Journal, pack: Journal, table: str, columns: str) -> int:
    rows = pack.execute(f"SELECT {columns} FROM {table}")
    marks = ", ".join("?" * len(rows.description))
    return journal.executemany(f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({marks})", rows).rowcount


def _add_answers(journal: Journal, pack: Journal, coders: Names, constructs: Names) -> list[str]:
    known = {row["uid"]: (row["id"], row["coder"]) for row in journal.execute("SELECT uid, id, coder FROM history")}
    insert = f"INSERT INTO answers ({', '.join(ANSWER_COLUMNS)}) VALUES (:{', :'.join(ANSWER_COLUMNS)})"
    added: Counter[tuple[str, str]] = Counter()
    for row in pack.execute("SELECT * FROM history ORDER BY id"):
        answer = _renamed(row, coders, constructs)
        if row["uid"] not in known:
            answer["coder"] = enrol(journal, answer["coder"])
            known[row["uid"]] = journal.execute(insert, answer).lastrowid, answer["coder"]
            added[answer["construct"], answer["coder"]] += 1
        id_here, coder_here = known[row["uid"]]
        # Nobody takes back another coder's answer.
        if row["undone_at"] and coder_here == answer["coder"]:
            journal.execute("INSERT OR IGNORE INTO undone VALUES (?, ?)", [id_here, row["undone_at"]])
    return [f"Added {n:,} answers on {construct} by {coder}." for (construct, coder), n in added.items()]


def _contested(
    before: _Labels, after: _Labels, arriving: Iterable[dict[str, Any]]
) -> tuple[Counter[str], Counter[str]]:
    """By coder: the labels here that give way to the pack's, and the pack's that give way to those here."""
    replaced = Counter(row["coder"] for key, row in before.items() if _says(after.get(key)) != _says(row))
    outdated = Counter(row["coder"] for row in arriving if _says(after.get(_identity(row))) != _says(row))
    return replaced, outdated


def _settle(path: Path, replaced: Counter[str], outdated: Counter[str], coders: Names) -> list[str]:
    """One answer may overrule another only once the user has said that one person gave both."""
    confirmed = {coders.here[coder] for coder in coders.confirmed}
    in_pack = {here: coder for coder, here in coders.here.items()}
    _refuse(
        path,
        [
            f"{coder} has other answers in the two homes: {replaced[coder]:,} labels here would be replaced, and "
            f"{outdated[coder]:,} from the file. {coder_advice(in_pack.get(coder, coder), coder)}"
            for coder in sorted((replaced + outdated).keys() - confirmed)
        ],
    )
    return [
        f"For {coder}, later answers replaced {replaced[coder]:,} labels here, and {outdated[coder]:,} from the file. "
        "The earlier ones stay in label_history."
        for coder in replaced + outdated
    ]


def _current(journal: Journal) -> _Labels:
    return {_identity(row): row for row in map(dict, journal.execute("SELECT * FROM current_labels"))}


def _renamed(row: Mapping[str, Any], coders: Names, constructs: Names) -> dict[str, Any]:
    construct = constructs.here.get(row["construct"], row["construct"])
    return {**row, "coder": coders.here[row["coder"]], "construct": construct}


def _identity(row: dict[str, Any]) -> tuple[str | None, ...]:
    return tuple(row[column] for column in ("coder", "construct", *KEY))


def _says(row: dict[str, Any] | None) -> object:
    return row and (row["value"], row["fields"])
