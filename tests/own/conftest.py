import pytest
from support import ingest, run

from frus_threats.ingest.steps import keep_columns
from frus_threats.store import Store


@pytest.fixture
def define(tmp_path, monkeypatch):
    """Writes the collections file, and gives a home that uses it."""

    def write(text):
        (tmp_path / "own.yaml").write_text(text)
        monkeypatch.setenv("FRUS_COLLECTIONS", str(tmp_path / "own.yaml"))
        return Store()

    return write


@pytest.fixture
def load():
    def both(store, name, **options):
        read = ingest(store, name, **options)
        run(store, keep_columns)
        return read

    return both
