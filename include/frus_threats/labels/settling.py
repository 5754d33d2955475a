"""Settling a disagreement. The coders' own labels stay as they are, and so does their agreement."""

import pandas as pd

from frus_threats.labels.coders import SETTLED_BY, check_coder
from frus_threats.labels.coding import READING, loaded_text
from frus_threats.labels.constructs import get_construct, record_codebook
from frus_threats.labels.current import given_labels
from frus_threats.labels.journal import Answer, SentenceKey, add_answers, open_journal
from frus_threats.store import Store


def settle(store: Store, user: str, construct: str, key: SentenceKey, value: int) -> None:
    check_coder(user)
    definition = get_construct(store, construct)
    text = loaded_text(store, key)
    with open_journal(store, write=True) as journal:
        coder, version = f"{SETTLED_BY}{user})", record_codebook(journal, definition)
        add_answers(journal, [Answer(coder, "person", definition.name, *key, text, value, READING, None, version)])


def settlements(store: Store, construct: str) -> dict[tuple[str, str], int]:
    """By volume and fingerprint."""
    with open_journal(store) as journal:
        rows = journal.execute(
            "SELECT volume, fingerprint, value FROM current_labels "
            "WHERE construct = ? AND instr(coder, ?) = 1 ORDER BY turn",
            [construct, SETTLED_BY],
        )
        return {(volume, fingerprint): value for volume, fingerprint, value in rows}


def labels_of(store: Store, construct: str, key: SentenceKey) -> pd.DataFrame:
    """Every coder's label on a sentence, from oldest to newest."""
    with open_journal(store) as journal:
        labels = given_labels(store, journal)
    labels = labels[labels.fingerprint == key.fingerprint]
    return labels[(labels.construct == construct) & (labels.volume == key.volume)]
