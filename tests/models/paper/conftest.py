import numpy as np
import pandas as pd
import pytest

from frus_threats.models.baselines import count_terms, predict_last


@pytest.fixture(scope="session")
def invented_labels():
    """1,200 invented sentences in 200 documents. Most threats, and few other sentences, have the word `peril`."""
    random, count = np.random.default_rng(0), 1200
    value = random.random(count) < 0.2
    words = [f"{first}{second}x" for first in "bcdfghjk" for second in "lmnpqrtvw"]
    stems = [[*random.choice(words, 6), *["peril"] * int(random.random() < (0.9 if yes else 0.02))] for yes in value]
    document = np.arange(count) // 6
    return pd.DataFrame(
        {
            "volume": "invented",
            "source": [f"invented/d{number}" for number in document],
            "text": ["The " + " ".join(sentence) + " of it." for sentence in stems],
            "stems": stems,
            "value": value.astype(int),
            "date": pd.to_datetime([f"{1950 + number % 7}-06-01" for number in document]),
            "stratum": np.where(document < 150, "north", "south"),
        }
    )


@pytest.fixture(scope="session")
def fit_predict():
    """Fits a recipe on lists of stems, and predicts others."""

    def run(recipe, train, labels, test):
        return predict_last(recipe, count_terms([*train, *test], recipe.longest_ngram).counts, labels)

    return run
