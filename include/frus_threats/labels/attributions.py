"""Labels of who fears whom: those that ship with the product, and users' corrections."""

import json
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from frus_threats.corpus.actors import actors
from frus_threats.errors import FrusError
from frus_threats.files import sha256
from frus_threats.labels.coders import DEFAULT_CODER, check_coder, recorded_name
from frus_threats.labels.coding import READING, loaded_text
from frus_threats.labels.journal import KEY, Answer, SentenceKey, add_answers, open_journal, select
from frus_threats.labels.matching import place
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CORPUS
from frus_threats.tables.attributions import DOMAINS, NON_STATE, NONE, UNKNOWN

# What the journal files corrections under. No construct's name has a hyphen.
WHO_FEARS_WHOM = "who-fears-whom"


class Attribution(NamedTuple):
    perceiver: str
    source: str
    domain: str


COLUMNS = [*KEY, *Attribution._fields, "sample", "coder", "coder_kind"]


def choices(store: Store, volume: str) -> dict[str, list[str]]:
    """What each field of an attribution may be. A user's own documents may name a country that is no actor of ours."""
    corpus = CORPUS.get(store, volume)
    countries = store.read(corpus, "correspondents", ["country"])[0].drop_null().unique().to_pylist() if corpus else []
    named = [UNKNOWN, NON_STATE, *sorted({*actors(), *countries})]
    return {"perceiver": named, "source": [NONE, *named], "domain": list(DOMAINS)}


def default_attributions(store: Store) -> pd.DataFrame:
    """The model-labelled threats."""
    return _read(tuple((file, file.stat().st_mtime_ns) for file in _files(store))).copy(deep=False)


def corrections(store: Store, volume: str) -> pd.DataFrame:
    """Each user's current answers, from oldest to newest."""
    with open_journal(store) as journal:
        rows = select(
            journal,
            "SELECT volume, document, fingerprint, fields ->> 'perceiver' AS perceiver, fields ->> 'source' AS source,"
            " fields ->> 'domain' AS domain, 'correction' AS sample, coder, coder_kind FROM current_labels"
            " WHERE construct = ? AND volume = ? ORDER BY turn",
            [WHO_FEARS_WHOM, volume],
        )
    return rows.dropna()


def attributions_given(store: Store) -> object:
    """Changes when a default label or a correction does."""
    with open_journal(store) as journal:
        own = journal.execute("SELECT uid FROM current_labels WHERE construct = ? ORDER BY uid", [WHO_FEARS_WHOM])
        return [uid for (uid,) in own], [sha256(file) for file in _files(store)]


def placed(store: Store, corpus: Record, labels: pd.DataFrame) -> pd.DataFrame:
    """The last of `labels` for each sentence of a volume. It keeps the sample that the sentence was first drawn in."""
    given = labels.rename(columns={"document": "given_document"})
    found = given.merge(place(store, corpus, given))
    found["sample"] = found.groupby(["document", "position"])["sample"].transform("first")
    return found.drop_duplicates(["document", "position"], keep="last").drop(columns="given_document")


def correct(store: Store, coder: str, key: SentenceKey, attribution: Attribution) -> None:
    """Records a user's answer. It is on disk on return, and the tables have it after the next refresh."""
    check_coder(coder)
    for (field, allowed), given in zip(choices(store, key.volume).items(), attribution, strict=True):
        if given not in allowed:
            raise FrusError(f"{given[:80]!r} is no {field} that the tables know. Choose one from the list.")
    text, fields = loaded_text(store, key), json.dumps(attribution._asdict())
    with open_journal(store, write=True) as journal:
        add_answers(journal, [Answer(coder, "person", WHO_FEARS_WHOM, *key, text, None, READING, None, None, fields)])


def withdraw(store: Store, coder: str, key: SentenceKey) -> None:
    """Takes back all of a user's answers on a sentence. They stay in the history."""
    with open_journal(store, write=True) as journal:
        journal.execute(
            "INSERT INTO undone (answer) SELECT id FROM standing"
            " WHERE construct = ? AND coder = ? AND volume = ? AND document = ? AND fingerprint = ?",
            [WHO_FEARS_WHOM, recorded_name(journal, coder), *key],
        )


def _files(store: Store) -> list[Path]:
    return sorted((store.settings.default_labels / "attribution").glob("*.csv"))


@lru_cache(maxsize=2)
def _read(files: tuple[tuple[Path, int], ...]) -> pd.DataFrame:
    sheets = [pd.read_csv(file, dtype="str", keep_default_na=False) for file, _ in files]
    rows = pd.concat([pd.DataFrame(columns=COLUMNS, dtype="str"), *sheets], ignore_index=True)
    return rows[rows.perceiver != ""].assign(coder=DEFAULT_CODER, coder_kind="model")[COLUMNS]
