"""What a classifier would have said of some of its training sentences, had it not learnt from them."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from frus_threats.models.challengers import trained_again
from frus_threats.models.encoder.cache import LABELS, OutputCache, text_keys
from frus_threats.models.entries import entries_of
from frus_threats.models.examples import Examples
from frus_threats.models.linear import features
from frus_threats.store import Record, Store
from frus_threats.store.datasets import ModelInfo

FOLDS = 5


def out_of_fold(store: Store, model: Record[ModelInfo], construct: str, rows: pd.DataFrame) -> np.ndarray:
    """A probability for each row's `text`, from the model's recipe without a fifth of the rows' labels.

    Its encoder is kept. Where too few labels are left to train on, it is NaN.
    """
    entry, examples = entries_of(store, model)[construct], Examples.load(store, construct)
    encode = partial(OutputCache(store).of, shelf=LABELS)
    fold, found = text_keys(rows["fingerprint"]) % FOLDS, np.full(len(rows), np.nan)
    for own in (fold == each for each in np.unique(fold)):
        rest = replace(examples, training=examples.training[~examples.training.fingerprint.isin(rows.fingerprint[own])])
        if challenger := trained_again(store, rest, entry):
            texts = rows["text"][own].to_numpy(object)
            found[own] = challenger.fit(encode).probabilities(texts, features(texts.tolist()), encode)
    return found
