"""The default labels of whole memos, on the documents as they are numbered now."""

import pandas as pd

from frus_threats.labels.defaults import default_labels, default_memos
from frus_threats.labels.journal import KEY
from frus_threats.labels.matching import place_all
from frus_threats.store import Store

# One sentence alone may turn up in another document that quotes it.
MIN_MOVED_SENTENCES = 2


def placed_memos(store: Store) -> pd.DataFrame:
    """In a renumbered volume a memo goes where most of its labelled sentences went. With none, it is left out."""
    memos = default_memos(store)
    keys = default_labels(store)[KEY].drop_duplicates().rename(columns={"document": "given_document"})
    places = place_all(store, keys[keys.volume.isin(memos.volume)])
    counts = places.groupby(["volume", "given_document", "document"], as_index=False).size()
    counts["stayed"] = counts.document == counts.given_document
    now = counts.sort_values(["size", "stayed"]).drop_duplicates(["volume", "given_document"], keep="last")
    renumbered = now.volume[~now.stayed & (now["size"] >= MIN_MOVED_SENTENCES)]
    followed = memos.rename(columns={"document": "given_document"}).merge(now, "left").document
    documents = memos.document.mask(memos.volume.isin(renumbered), followed)
    return memos.assign(document=documents).dropna(subset="document").reset_index(drop=True)
