import os
import shutil
from types import SimpleNamespace

import pytest
from airflow_server import Server
from filelock import FileLock
from hypothesis import settings
from real_volumes import FOLDER, SHARED, TESTED, absent
from support import frus_threats, ingest, run

from frus_threats import pipeline
from frus_threats.collections import load_collections
from frus_threats.demo import make_demo_home
from frus_threats.models.paper.steps import add_covariates
from frus_threats.parallel import collect_garbage_rarely, limit_native_threads
from frus_threats.publishing.publish import publish
from frus_threats.settings import Settings
from frus_threats.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# The test processes fill the cores already. Commands and servers, and the tests of forking, ask for two workers.
os.environ["FRUS_WORKERS"] = "1"
limit_native_threads()
collect_garbage_rarely()


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that take many minutes")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: bool(item.get_closest_marker("stops_server")))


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
def built_once(tmp_path_factory, worker_id):
    """Gives a folder for all test processes, which the first to ask for it fills by `build(folder)`."""
    base = tmp_path_factory.getbasetemp()

    def folder_of(name, build):
        folder = (base if worker_id == "master" else base.parent) / name
        with FileLock(f"{folder}.lock"):
            if not (built := folder.with_suffix(".built")).exists():
                folder.mkdir()
                build(folder)
                built.touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def ingested_demo_home(built_once):
    def build(home):
        make_demo_home(home)
        store = Store(Settings.load(home))
        for name in load_collections(store.settings):
            ingest(store, name)

    return built_once("ingested", build)


@pytest.fixture
def demo_store(ingested_demo_home, tmp_path):
    """A home of the test's own, with the invented corpus ingested."""
    return Store(Settings.load(shutil.copytree(ingested_demo_home, tmp_path / "demo")))


@pytest.fixture(scope="session")
def measured(ingested_demo_home, built_once):
    """The demo, scored, measured and published. It must stay as it is."""

    def build(home):
        store = Store(Settings.load(shutil.copytree(ingested_demo_home, home, dirs_exist_ok=True)))
        run(store, *pipeline.RESULTS, *pipeline.EVALUATION, add_covariates)
        publish(store)

    return Store(Settings.load(built_once("measured", build)))


@pytest.fixture
def measured_copy(measured, tmp_path):
    return Store(Settings.load(shutil.copytree(measured.home, tmp_path / "copy")))


@pytest.fixture(scope="session")
def demo_run(built_once):
    """One real `frus-threats --demo run`: its home, which must stay as it is, and its output."""

    def build(folder):
        done = frus_threats(folder, "--demo", "run")
        assert done.returncode == 0, done.stdout + done.stderr
        (folder / "output.txt").write_text(done.stdout + done.stderr)

    folder = built_once("demo run é", build)
    return SimpleNamespace(home=folder / "demo", output=(folder / "output.txt").read_text())


@pytest.fixture
def refreshed_store(demo_run, tmp_path):
    """A home of the test's own, with everything that a run makes."""
    return Store(Settings.load(shutil.copytree(demo_run.home, tmp_path / "refreshed")))


@pytest.fixture(scope="session")
def server(demo_run, tmp_path_factory, pytestconfig):
    """A real `frus-threats up`. Mark its tests with xdist_group("server"), so that only one is started."""
    folder = tmp_path_factory.mktemp("server")
    with Server(shutil.copytree(demo_run.home, folder / "home é"), HOME=str(folder / "user")) as running:
        if not pytestconfig.getoption("--slow"):
            # Their first runs would take minutes of CPU, and only the slow tests wait for them.
            for dag in ("ingest_marenport", "ingest_sable-strait", "refresh_models"):
                running.api.pause(dag)
        yield running
