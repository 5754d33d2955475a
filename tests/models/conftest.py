import shutil
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from support import attach_labels, run

from frus_threats import pipeline
from frus_threats.measure.steps import pool_documents
from frus_threats.models import steps
from frus_threats.settings import Settings
from frus_threats.store import Store

# One measurement stands for all, which would add ten seconds to every change of model.
BY_MODEL = [steps.score, pool_documents]


class Home:
    """A demo home, and what a night or a user does to it."""

    def __init__(self, folder, encoder=""):
        self.store = Store(replace(Settings.load(folder), encoder=str(encoder), workers=1))

    def copy(self, folder, encoder=None):
        return Home(shutil.copytree(self.store.home, folder), encoder or self.store.settings.encoder)

    def night(self, encoder=False):
        attach_labels(self.store)
        outcomes = [run(self.store, step) for step in (steps.train_linear, *[steps.train_encoder] * encoder)]
        return [*map(str, outcomes), *self.score()]

    def score(self):
        with patch.object(pipeline, "BY_MODEL", BY_MODEL):
            return [str(run(self.store, step)) for step in (steps.score, pipeline.switch_model, steps.evaluate)]

    def query(self, sql):
        with self.store.connect() as files:
            return files.sql(sql).df()

    def served(self):
        return self.query("SELECT DISTINCT model_id FROM scores").model_id.tolist()

    def edit_labels(self, edit):
        path = self.store.settings.default_labels / "labels.csv"
        edit(pd.read_csv(path)).to_csv(path, index=False)

    def shuffle_labels(self, which):
        def shuffle(labels):
            rows, columns = np.asarray(which(labels)), ["threat", "degree", "issued"]
            labels.loc[rows, columns] = np.random.default_rng(0).permutation(labels.loc[rows, columns].to_numpy())
            return labels

        self.edit_labels(shuffle)

    def drop_a_few_labels(self):
        self.edit_labels(lambda labels: labels.drop(labels.index[labels["sample"] != "random"][:5]))


@pytest.fixture(scope="session")
def linear_home(ingested_demo_home, built_once):
    def build(home):
        Home(shutil.copytree(ingested_demo_home, home, dirs_exist_ok=True)).night()

    return Home(built_once("linear", build))


@pytest.fixture
def home(linear_home, tmp_path):
    """A home of the test's own, served by a linear model."""
    return linear_home.copy(tmp_path / "linear")


@pytest.fixture
def measured_home(measured_copy):
    """The same, with every measurement."""
    return Home(measured_copy.home)
