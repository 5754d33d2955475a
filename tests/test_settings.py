"""What a home remembers."""

import shutil

import pytest

from frus_threats.collections import load_collections
from frus_threats.errors import FrusError
from frus_threats.settings import Settings


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Run once with a source and a collections file inside it, and now with neither named."""
    home = tmp_path / "home"
    home.mkdir()
    (home / "own.yaml").write_text("china: [frus1955-57v02]")
    monkeypatch.setenv("FRUS_COLLECTIONS", str(home / "own.yaml"))
    monkeypatch.setenv("FRUS_SOURCE", str(home / "volumes"))
    assert Settings.load().remember() == []
    monkeypatch.delenv("FRUS_COLLECTIONS")
    monkeypatch.delenv("FRUS_SOURCE")
    return home


@pytest.mark.parametrize("moved", [False, True])
def test_a_run_that_names_neither_has_the_same_source_and_collections(home, moved):
    home = shutil.move(home, home.with_name("elsewhere")) if moved else home
    settings = Settings.load(home)
    assert settings.source == str(home / "volumes")
    assert len(load_collections(settings)["china"].entries) == 1
    assert settings.remember() == []


def test_a_change_is_asked_for_and_told(home, monkeypatch):
    monkeypatch.setenv("FRUS_COLLECTIONS", "None")
    monkeypatch.setenv("FRUS_SOURCE", str(home.parent))
    assert Settings.load().remember() == [
        f"The source changes from {home / 'volumes'} to {home.parent}.",
        f"The collections file changes from {home / 'own.yaml'} to none.",
    ]
    monkeypatch.delenv("FRUS_COLLECTIONS")
    assert load_collections(Settings.load())["china"].is_built_in


def test_a_collections_file_that_has_gone_drops_nothing(home):
    (home / "own.yaml").unlink()
    with pytest.raises(FrusError, match=r"own\.yaml is not there.*`none`"):
        load_collections(Settings.load())
