"""The model-labelled sentences and memos that ship with the product."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

import pandas as pd

from frus_threats.files import sha256
from frus_threats.labels.coders import DEFAULT_CODER
from frus_threats.labels.journal import KEY, open_journal
from frus_threats.store import Store, digest
from frus_threats.store.datasets import CORPUS

MEMO_FILE = "memos.csv"
# The random labels with the shipped model's scores, and no text.
SCORES_FILE = "validation/scores.parquet"
# The labels of volumes from across the archive. No run fetches a volume for their sake, unless it is to fine-tune.
WIDE_FILES = ("wide.csv", "wide-enriched.csv", "wide-early.csv", "wide-unsure.csv")
# An encoder picked these sentences, and so knew more of them than a linear score does.
ENCODER_PICKED_FILES = ("extra-unsure.csv", "wide-unsure.csv")
# How many labels of a construct, of the user's own, call for fine-tuning the encoder.
LABELS_TO_FINE_TUNE = 1000
BUILT_IN = ["threat", "danger", "issued"]
_TEXT_COLUMNS = dict.fromkeys([*KEY, "sample", "stratum"], "str")
# Each with the time at which it was last changed.
Files = tuple[tuple[Path, int], ...]


def defaults_version(store: Store) -> str:
    files = sorted(store.settings.default_labels.glob("*.csv"))
    return digest([sha256(file) for file in files])


def default_labels(store: Store) -> pd.DataFrame:
    """One row for each sentence and built-in construct. Wide labels are among them once their volume is loaded."""
    loaded = frozenset(name.rpartition("/")[2] for name in store.names(CORPUS.prefix))
    return _by_construct(_files(store), loaded & wide_volumes(store)).copy(deep=False)


def wide_volumes(store: Store) -> frozenset[str]:
    return _wide_volumes(_files(store))


def is_listed(store: Store, labels: pd.DataFrame, files: Collection[str]) -> pd.Series:
    """Which of the labels' sentences are in these files of default labels."""
    rows = _read(_files(store))
    return labels.fingerprint.isin(rows.fingerprint[rows.file.isin(files)])


def is_wide(labels: pd.DataFrame) -> pd.Series:
    """Which random labels are wide ones. Their stratum is their volume."""
    return labels["stratum"] == labels["volume"]


def with_danger(codes: pd.DataFrame) -> pd.DataFrame:
    """The codebook has no code for `danger`: it is a threat of the second degree."""
    return codes.assign(danger=(codes["degree"] == 2).astype(int))


def default_memos(store: Store) -> pd.DataFrame:
    memos = pd.read_csv(store.settings.default_labels / MEMO_FILE, dtype=_TEXT_COLUMNS)
    return memos.assign(coder=DEFAULT_CODER, coder_kind="model")


def labelled_volumes(store: Store) -> list[str]:
    """The volumes that have any label, be it a default or a user's."""
    with open_journal(store) as journal:
        own = journal.execute(
            "SELECT DISTINCT volume FROM history WHERE volume NOT NULL AND value NOT NULL AND undone_at IS NULL"
        ).fetchall()
    shipped = {*default_labels(store).volume.unique(), *default_memos(store).volume.unique()}
    return sorted(shipped | {row["volume"] for row in own})


def scored_classifiers(store: Store) -> set[str]:
    """The ids of those whose errors a home can learn without any labelled volume."""
    file = store.settings.default_labels / SCORES_FILE
    return set(pd.read_parquet(file, columns=["classifier"])["classifier"].unique()) if file.exists() else set()


def _files(store: Store) -> Files:
    files = sorted(file for file in store.settings.default_labels.glob("*.csv") if file.name != MEMO_FILE)
    return tuple((file, file.stat().st_mtime_ns) for file in files)


@lru_cache(maxsize=2)
def _read(files: Files) -> pd.DataFrame:
    parts = [pd.read_csv(file, dtype=_TEXT_COLUMNS).assign(file=file.name) for file, _ in files]
    return pd.concat(parts, ignore_index=True)


@lru_cache(maxsize=2)
def _wide_volumes(files: Files) -> frozenset[str]:
    rows = _read(files)
    return frozenset(rows.volume[rows.file.isin(WIDE_FILES)].unique())


@lru_cache(maxsize=2)
def _by_construct(files: Files, loaded: frozenset[str]) -> pd.DataFrame:
    rows = _read(files)
    rows = rows[~rows.file.isin(WIDE_FILES) | rows.volume.isin(loaded)]
    # Should two files hold one sentence, it must keep its place in the random sample.
    rows = rows.sort_values("sample", key=lambda sample: sample != "random", kind="stable").drop_duplicates(KEY)
    labels = with_danger(rows).melt([*KEY, "sample", "stratum", "inclusion_probability"], BUILT_IN, "construct")
    return labels.assign(coder=DEFAULT_CODER, coder_kind="model")
