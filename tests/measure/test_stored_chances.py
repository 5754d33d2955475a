import numpy as np
import pandas as pd
import pytest

from frus_threats.measure.answers import PAIR
from frus_threats.measure.estimator import Chosen, stored
from frus_threats.measure.estimator.chosen import SENTENCE
from frus_threats.measure.presence import Presence
from frus_threats.settings import Settings
from frus_threats.store import Store

ACTORS = ["Avalon", "Brevia", "Côte", "none"]


def random_pairs(random, volume):
    size = random.integers(40)
    rows = {
        "volume": [volume] * size,
        "document": random.choice(["d1", "d10", "d2"], size),
        "position": random.integers(1, 6, size),
        **{role: random.choice(ACTORS, size) for role in PAIR},
        "probability": random.integers(1, 9, size) / 8,
    }
    return pd.DataFrame(rows).drop_duplicates([*SENTENCE, *PAIR])


@pytest.mark.parametrize("seed", range(8))
def test_chances_from_the_files_are_those_that_sql_gives_in_any_order_of_rows(tmp_path, seed):
    random, store = np.random.default_rng(seed), Store(Settings.load(tmp_path))
    for volume in "ecadb":
        rows = random_pairs(random, volume)
        store.put(
            volume, "key", {"pair_probabilities": rows.sort_values(SENTENCE) if seed % 2 else rows}, volume=volume
        )
    with store.connect() as files:
        chosen = Chosen(files, f"SELECT {', '.join(SENTENCE)} FROM pair_probabilities WHERE probability > 0.75")
        pairs, of = stored.Stored(store, store.live()).chances(chosen, "pair_probabilities", PAIR, "probability")
        names, pair, (sentence, chance) = chosen.read("FROM pair_probabilities", PAIR, ["probability"])
    order = random.permutation(chosen.size)
    items = of(order).tocoo()
    found = zip(order[items.row], map(tuple, pairs.to_numpy()[items.col]), items.data, strict=True)
    assert len(sentence) and sorted(found) == sorted(
        zip(sentence, map(tuple, names.to_numpy()[pair]), chance, strict=True)
    )


def test_a_pair_is_exposed_to_the_documents_that_have_both(tmp_path):
    sentences = """SELECT 'v' AS volume, document, unnest(range(size))::INTEGER AS position, year
        FROM (VALUES ('d1', 1, 1961), ('d2', 2, 1961), ('d3', 4, 1962), ('d4', 8, NULL)) AS t(document, size, year)"""
    present = """SELECT 'v' AS volume, document, unnest(actors) AS actor FROM (VALUES ('d1', ['A', 'B']), ('d2', ['A']),
        ('d3', ['B']), ('d4', ['A', 'B']), ('elsewhere', ['A', 'B'])) AS t(document, actors)"""
    wanted = {
        (1961, "A", "B"): 1,
        (1961, "A", "none"): 3,
        (1962, "A", "B"): 0,
        (1962, "B", "B"): 4,
        (1961, "C", "A"): 0,
    }
    with Store(Settings.load(tmp_path)).connect() as files:
        presence = Presence(Chosen(files, sentences), present, ["none"])
    assert presence.exposure(pd.DataFrame([*wanted], columns=["period", *PAIR]), "year").tolist() == [*wanted.values()]
