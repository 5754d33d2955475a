"""What the last refresh saw of the journal. In a home that has no backup, it is the only other copy."""

import json
from threading import Lock

import pandas as pd
import pyarrow as pa
from cachetools import LRUCache, cached

from frus_threats.errors import FrusError
from frus_threats.labels.coders import enrol
from frus_threats.labels.construct_events import record_event, retired_names
from frus_threats.labels.inventory import KINDS, Inventory, Stock
from frus_threats.labels.journal_file import Journal
from frus_threats.store import Record, Store
from frus_threats.store.datasets import LABELS


def refreshed_inventory(store: Store) -> Inventory:
    """Empty if there was no refresh, or if its files are damaged: the next refresh must be free to rebuild them."""
    try:
        record = LABELS.get(store)
        return _inventory(store, record) if record else {}
    except FrusError, OSError, pa.ArrowInvalid:
        return {}


def salvage(store: Store, journal: Journal) -> None:
    """Adds the answers and constructs that the journal lacks. A refresh keeps too little of a draw to rebuild it."""
    record = LABELS.get(store)
    if record is None or not refreshed_inventory(store):
        return
    history = _history(store, record)
    given = store.read(record, "given_labels").to_pandas()
    kinds = given.drop_duplicates(["coder", "construct", "fingerprint"], keep="last")
    texts = given.dropna(subset="text").drop_duplicates("fingerprint").set_index("fingerprint").text
    history = history.merge(kinds[["coder", "construct", "fingerprint", "coder_kind"]], how="left").assign(
        coder_kind=lambda rows: rows.coder_kind.fillna("person"),
        coder=lambda rows: rows.coder.map({name: enrol(journal, name) for name in rows.coder.unique()}),
        text=lambda rows: rows.fingerprint.map(texts),
        not_before=lambda rows: rows.given_at.astype(object).cummax(),
    )
    ids = dict(map(tuple, journal.execute("SELECT uid, id FROM history")))
    for row in history.astype(object).where(history.notna(), None).to_dict("records"):
        undone_at, _ = row.pop("undone_at"), row.pop("superseded")
        if row["uid"] not in ids:
            insert = f"INSERT INTO answers ({', '.join(map(str, row))}) VALUES ({', '.join('?' * len(row))})"
            ids[row["uid"]] = journal.execute(insert, list(row.values())).lastrowid
        if undone_at:
            journal.execute("INSERT OR IGNORE INTO undone VALUES (?, ?)", [ids[row["uid"]], undone_at])
    known = "SELECT 1 FROM constructs WHERE name = ? AND codebook = ?"
    for own in _own_constructs(store, record).to_dict("records"):
        if not journal.execute(known, [own["name"], own["codebook"]]).fetchone():
            lists = (json.dumps([] if own[each] is None else list(own[each])) for each in ("words", "superseded"))
            journal.execute(
                "INSERT INTO constructs (author, name, codebook, words, superseded) VALUES ('', ?, ?, ?, ?)",
                [own["name"], own["codebook"], *lists],
            )
        if own["retired"] and own["name"] not in retired_names(journal):
            record_event(journal, "", own["name"], "retired")


@cached(LRUCache(4), lambda store, record: (store.home, record.folder), Lock())
def _inventory(store: Store, record: Record) -> Inventory:
    history = _history(store, record)
    tables = {
        "answers": history,
        "undone": history.dropna(subset="undone_at"),
        "draws": store.read(record, "random_draws").to_pandas(),
        "constructs": _own_constructs(store, record),
    }
    return {
        table: Stock(len(rows), tuple(rows.iloc[-1][list(KINDS[table].identified_by)]))
        for table, rows in tables.items()
        if len(rows)
    }


def _history(store: Store, record: Record) -> pd.DataFrame:
    """`label_history`, with the journal's names and times."""
    rows = store.read(record, "label_history").to_pandas().rename(columns={"given_document": "document"})
    for column in ("given_at", "undone_at"):
        rows[column] = rows[column].dt.strftime("%Y-%m-%d %H:%M:%S.%f").astype("str").str[:-3]
    if rows.uid.isna().all():
        # As the journal derives it for the answers of format 1, whose ids are their row numbers.
        ids = pd.Series(range(1, len(rows) + 1)).astype("str")
        rows["uid"] = rows.given_at + "/" + ids + "/" + rows.fingerprint
    return rows


def _own_constructs(store: Store, record: Record) -> pd.DataFrame:
    rows = store.read(record, "constructs").to_pandas()
    return rows[~rows.built_in].rename(columns={"construct": "name"})
