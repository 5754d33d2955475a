"""What a coder does: answer, skip, undo."""

from typing import Any, NamedTuple

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.labels.coders import check_coder, recorded_name
from frus_threats.labels.constructs import CODEBOOK_VERSION, get_construct, record_codebook
from frus_threats.labels.journal import Answer, SentenceKey, add_answers, open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.labels.matching import corpus_record, place
from frus_threats.store import Store

QUEUES = ("random", "uncertain", "second_opinion")
# An answer given outside the queues, on a document's page or as a correction.
READING = "reading"
_OWN = "construct = ? AND coder = ? AND volume = ? AND document = ? AND fingerprint = ?"


class Offer(NamedTuple):
    """A sentence to label. It holds no score and nobody's label, so the coder is blind to both."""

    volume: str
    document: str
    fingerprint: str
    position: int
    text: str
    queue: str
    draw: str | None


class Progress(NamedTuple):
    labelled: int
    positive: int
    skipped: int
    by_everyone: int


def offer(store: Store, key: SentenceKey, queue: str, draw: str | None = None) -> Offer | None:
    """The sentence as it is loaded now, if it still is."""
    corpus = corpus_record(store, key.volume)
    if corpus is None:
        return None
    wanted = pd.DataFrame({"given_document": [key.document], "fingerprint": [key.fingerprint]})
    for found in place(store, corpus, wanted, ["text"]).to_dict("records"):
        return Offer(key.volume, found["document"], key.fingerprint, found["position"], found["text"], queue, draw)
    return None


def loaded_text(store: Store, key: SentenceKey) -> str:
    """The text that an answer is recorded with."""
    if (sentence := offer(store, key, READING)) is None:
        raise FrusError("That sentence is no longer in the loaded text, so the answer was not recorded.")
    return sentence.text


def answer(
    store: Store,
    coder: str,
    construct: str,
    key: SentenceKey,
    value: int | None,
    queue: str,
    draw: str | None = None,
    codebook_version: str | None = None,
) -> None:
    """Records 1, 0, or None for a skip, on disk by its return. A later answer corrects it, and a skip withdraws it.

    `codebook_version` is that of the codebook that the coder saw, which may have been revised since.
    """
    check_coder(coder)
    definition = get_construct(store, construct)
    if codebook_version and not CODEBOOK_VERSION.fullmatch(codebook_version):
        raise FrusError(f"{codebook_version[:80]!r} is not the version of a codebook.")
    if value not in (0, 1, None) or queue not in (*QUEUES, READING):
        raise FrusError(f"An answer is yes, no or skip, given in one of {', '.join((*QUEUES, READING))}.")
    construct, text = definition.name, loaded_text(store, key)
    with open_journal(store, write=True) as journal:
        coder, version = recorded_name(journal, coder), codebook_version or definition.codebook_version
        drawn = "SELECT 1 FROM drawn WHERE draw = ? AND volume = ? AND document = ? AND fingerprint = ?"
        if queue != "random" or not journal.execute(drawn, [draw, *key]).fetchone():
            queue, draw = READING if queue == "random" else queue, None
        last = journal.execute(
            f"SELECT value, queue, draw, codebook_version FROM standing WHERE {_OWN} ORDER BY turn DESC",
            [construct, coder, *key],
        ).fetchone()
        # A form that is posted twice must not take two undos.
        if not last or tuple(last) != (value, queue, draw, version):
            record_codebook(journal, definition)
            add_answers(journal, [Answer(coder, "person", construct, *key, text, value, queue, draw, version)])
        if value is None:
            _withdraw(journal, coder, construct, key)


def _withdraw(journal: Journal, coder: str, construct: str, key: SentenceKey) -> None:
    """Marks the labels as undone at the very time of the skip. By that, undoing the skip finds them."""
    journal.execute(
        f"INSERT INTO undone SELECT id, (SELECT given_at FROM standing WHERE {_OWN} ORDER BY id DESC) "
        f"FROM standing WHERE {_OWN} AND value NOT NULL",
        [construct, coder, *key] * 2,
    )


def own_label(store: Store, coder: str, construct: str, key: SentenceKey) -> int | None:
    with open_journal(store) as journal:
        found = journal.execute(
            f"SELECT value FROM standing WHERE {_OWN} AND value NOT NULL ORDER BY turn DESC",
            [construct, recorded_name(journal, coder), *key],
        ).fetchone()
    return found and found["value"]


def last_answer(store: Store, coder: str, construct: str) -> dict[str, Any] | None:
    """What `undo` would take back."""
    with open_journal(store) as journal:
        return _last_answer(journal, coder, construct)


def undo(store: Store, coder: str, construct: str, only: str | None = None) -> Offer | None:
    """Takes back the coder's last answer or skip, imports aside, and returns its sentence.

    The answer stays in the history, and one that it had corrected or withdrawn stands again. `only` is the uid of
    the answer that the coder means, so that a form that is sent twice, or from an old tab, takes back no other.
    """
    with open_journal(store, write=True) as journal:
        if (last := _last_answer(journal, coder, construct)) is None:
            return None
        if only and only != last["uid"]:
            raise FrusError("That is no longer your last answer, so nothing more was undone. Reload the page.")
        journal.execute("INSERT INTO undone (answer) VALUES (?)", [last["id"]])
        key = SentenceKey(last["volume"], last["document"], last["fingerprint"])
        if last["value"] is None:
            withdrawn = journal.execute(
                f"SELECT {', '.join(Answer._fields)} FROM history "
                f"WHERE {_OWN} AND value NOT NULL AND undone_at = ? ORDER BY turn",
                [construct, last["coder"], *key, last["given_at"]],
            )
            add_answers(journal, map(Answer._make, withdrawn.fetchall()))
    return offer(store, key, last["queue"], last["draw"])


def _last_answer(journal: Journal, coder: str, construct: str) -> dict[str, Any] | None:
    last = journal.execute(
        "SELECT * FROM standing WHERE construct = ? AND coder = ? AND queue != 'imported' ORDER BY id DESC LIMIT 1",
        [construct, recorded_name(journal, coder)],
    ).fetchone()
    return last and dict(last)


def progress(store: Store, construct: str, coder: str) -> Progress:
    """The coder's counts, and the labels of all users together."""
    with open_journal(store) as journal:
        coder = recorded_name(journal, coder)
        labelled, positive, by_everyone = journal.execute(
            "SELECT count(*) FILTER (WHERE coder = :coder), count(*) FILTER (WHERE coder = :coder AND value), count(*) "
            "FROM current_labels WHERE construct = :construct",
            {"coder": coder, "construct": construct},
        ).fetchone()
        (skipped,) = journal.execute(
            "SELECT count(*) FROM standing WHERE construct = ? AND coder = ? AND value IS NULL AND fields IS NULL",
            [construct, coder],
        ).fetchone()
    return Progress(labelled, positive, skipped, by_everyone)


def recent(store: Store, construct: str, coder: str, limit: int = 20) -> list[dict[str, Any]]:
    """The coder's answers, newest first, with those since corrected or undone."""
    with open_journal(store) as journal:
        rows = journal.execute(
            "SELECT given_at, undone_at, volume, document, fingerprint, text, value, queue, draw, codebook_version "
            "FROM history WHERE construct = ? AND coder = ? ORDER BY id DESC LIMIT ?",
            [construct, recorded_name(journal, coder), limit],
        )
        return [dict(row) for row in rows]
