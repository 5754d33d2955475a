import shutil
from types import SimpleNamespace

import pytest
from airflow_server import Server
from filelock import FileLock
from hypothesis import settings
from real_volumes import FOLDER, SHARED, TESTED, absent
from support import frus_threats, ingest

from frus_threats.collections import load_collections
from frus_threats.demo import make_demo_home
from frus_threats.settings import Settings
from frus_threats.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that take many minutes")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("takes many minutes: pass --slow")


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "frus").is_dir():
        pytest.skip("needs the maintainers' reference files in ../shared, which are not published")
    return SHARED


@pytest.fixture(scope="session")
def volumes_folder():
    if absent(TESTED):
        pytest.skip("needs real volumes: run `make volumes ARGS=--tested`")
    return FOLDER


@pytest.fixture(autouse=True)
def no_real_source(monkeypatch, tmp_path):
    """The default source is a real host, and the default home is the user's."""
    monkeypatch.setenv("FRUS_SOURCE", str(tmp_path / "source"))
    monkeypatch.setenv("FRUS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("FRUS_COLLECTIONS", raising=False)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    for name in ("FRUS_LLM_URL", "FRUS_LLM_MODEL", "FRUS_LLM_KEY"):
        monkeypatch.delenv(name, raising=False)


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


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory, worker_id):
    """One real `frus-threats --demo run` for all test processes: its home, which must stay as it is, and its output."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "demo run é"
    folder.mkdir(exist_ok=True)
    output = folder / "output.txt"
    with FileLock(folder / "lock"):
        if not output.exists():
            done = frus_threats(folder, "--demo", "run")
            assert done.returncode == 0, done.stdout + done.stderr
            output.write_text(done.stdout + done.stderr)
    return SimpleNamespace(home=folder / "demo", output=output.read_text())


@pytest.fixture
def refreshed_store(demo_run, tmp_path):
    """A home of the test's own, with everything that a run makes."""
    return Store(Settings.load(shutil.copytree(demo_run.home, tmp_path / "refreshed")))


@pytest.fixture(scope="session")
def server(demo_run, tmp_path_factory):
    """A real `frus-threats up`. Mark its tests with xdist_group("server"), so that only one is started."""
    with Server(shutil.copytree(demo_run.home, tmp_path_factory.mktemp("server") / "home é")) as running:
        yield running
