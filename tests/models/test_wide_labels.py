"""The default labels of volumes across the archive cost nothing until those volumes are loaded."""

import sys
from dataclasses import replace

import pandas as pd

from frus_threats.labels.defaults import default_labels, wide_volumes
from frus_threats.labels.loading import may_fine_tune, wanted_volumes
from frus_threats.labels.sealing import UNSEEN_VOLUMES
from frus_threats.models.examples import Examples
from frus_threats.models.paper.sample import strata
from frus_threats.store import Store


def test_only_fine_tuning_fetches_their_volumes(monkeypatch):
    store = Store()
    assert (len(wide_volumes(store)), len(UNSEEN_VOLUMES)) == (109, 18)
    assert len(wanted_volumes(store, may_fine_tune(store))) == 18
    asked = Store(replace(store.settings, encoder="some/encoder@1"))
    assert len(wanted_volumes(asked, may_fine_tune(asked)) - UNSEEN_VOLUMES) == 91
    monkeypatch.setitem(sys.modules, "torch", None)
    assert not may_fine_tune(asked)


def test_they_join_with_their_volume_and_an_unseen_one_only_measures():
    store, before = Store(), set(default_labels(Store()).volume)
    for volume in ("frus1870", "frus1961-63v08"):
        store.put(f"corpus/{volume}", "1")
    labels = default_labels(store).query("construct == 'threat'")
    assert set(labels.volume) - before == {"frus1870", "frus1961-63v08"}
    examples = Examples.of("threat", labels.assign(text=labels.fingerprint))
    assert {*pd.concat([examples.training, examples.held_out]).volume} - before == {"frus1870"}
    assert (examples.sealed.volume == "frus1961-63v08").sum() == 200
    assert list(strata(labels)) == ["berlin", "china", "foreign-policy", "kennedy-khrushchev"]
