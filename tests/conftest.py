import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from support import ingest

from frus_threats.collections import load_collections
from frus_threats.demo import make_demo_home
from frus_threats.settings import Settings
from frus_threats.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "frus" / "volumes").is_dir():
        pytest.skip("needs the real volumes in ../shared")
    return folder


@pytest.fixture(autouse=True)
def no_real_source(monkeypatch, tmp_path):
    """The default source is a real host, and the default home is the user's."""
    monkeypatch.setenv("FRUS_SOURCE", str(tmp_path / "source"))
    monkeypatch.setenv("FRUS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("FRUS_COLLECTIONS", raising=False)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)


@pytest.fixture(scope="session")
def ingested_demo_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("ingested")
    make_demo_home(home)
    store = Store(Settings.load(home))
    for name in load_collections(store.settings):
        ingest(store, name)
    return home


@pytest.fixture
def demo_store(ingested_demo_home, tmp_path):
    """A home of the test's own, with the invented corpus ingested."""
    return Store(Settings.load(shutil.copytree(ingested_demo_home, tmp_path / "demo")))
