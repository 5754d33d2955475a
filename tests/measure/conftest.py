import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import run

from frus_threats import pipeline
from frus_threats.models.paper.steps import add_covariates
from frus_threats.publishing.publish import publish
from frus_threats.settings import Settings
from frus_threats.store import Store

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture(scope="session")
def measured(ingested_demo_home, tmp_path_factory):
    """The demo, scored, measured and published. It must stay as it is."""
    store = Store(Settings.load(shutil.copytree(ingested_demo_home, tmp_path_factory.mktemp("measured") / "demo")))
    run(store, *pipeline.RESULTS, *pipeline.EVALUATION, add_covariates)
    publish(store)
    return store


@pytest.fixture
def measured_copy(measured, tmp_path):
    return Store(Settings.load(shutil.copytree(measured.home, tmp_path / "copy")))


@pytest.fixture(scope="session")
def simulation():
    return SimpleNamespace(**runpy.run_path(str(BENCHMARKS / "coverage.py")))


@pytest.fixture(scope="session")
def plant():
    return runpy.run_path(str(BENCHMARKS / "regimes.py"))["plant"]
