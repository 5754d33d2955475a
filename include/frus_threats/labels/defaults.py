"""The model-labelled sentences and memos that ship with the product."""

import hashlib
from functools import lru_cache
from pathlib import Path

import pandas as pd

from frus_threats.labels.coders import DEFAULT_CODER
from frus_threats.labels.journal import KEY, open_journal
from frus_threats.store import Store, digest

MEMO_FILE = "memos.csv"
_TEXT_COLUMNS = dict.fromkeys([*KEY, "sample", "stratum"], "str")


def defaults_version(store: Store) -> str:
    files = sorted(store.settings.default_labels.glob("*.csv"))
    return digest([hashlib.sha256(file.read_bytes()).hexdigest() for file in files])


def default_labels(store: Store) -> pd.DataFrame:
    """One row for each sentence and built-in construct."""
    files = sorted(file for file in store.settings.default_labels.glob("*.csv") if file.name != MEMO_FILE)
    return _read_labels(tuple((file, file.stat().st_mtime_ns) for file in files)).copy(deep=False)


def default_memos(store: Store) -> pd.DataFrame:
    memos = pd.read_csv(store.settings.default_labels / MEMO_FILE, dtype=_TEXT_COLUMNS)
    return memos.assign(coder=DEFAULT_CODER, coder_kind="model")


def labelled_volumes(store: Store) -> list[str]:
    """The volumes that have any label, be it a default or a user's."""
    with open_journal(store) as journal:
        own = journal.execute(
            "SELECT DISTINCT volume FROM standing WHERE volume NOT NULL AND value NOT NULL"
        ).fetchall()
    shipped = {*default_labels(store).volume.unique(), *default_memos(store).volume.unique()}
    return sorted(shipped | {row["volume"] for row in own})


@lru_cache(maxsize=2)
def _read_labels(files: tuple[tuple[Path, int], ...]) -> pd.DataFrame:
    rows = pd.concat([pd.read_csv(file, dtype=_TEXT_COLUMNS) for file, _ in files], ignore_index=True)
    # Should two files hold one sentence, it must keep its place in the random sample.
    rows = rows.sort_values("sample", key=lambda sample: sample != "random", kind="stable").drop_duplicates(KEY)
    rows["danger"] = (rows.degree == 2).astype(int)
    labels = rows.melt(
        [*KEY, "sample", "stratum", "inclusion_probability"], ["threat", "danger", "issued"], "construct"
    )
    return labels.assign(coder=DEFAULT_CODER, coder_kind="model")
