"""The manual's commands and queries, run on the demo corpus."""

import re
import runpy
import shlex
from pathlib import Path
from unittest.mock import patch

import pytest

from frus_threats.cli import build_parser, main
from frus_threats.collections import load_collections
from frus_threats.publishing.database import open_read_only
from frus_threats.settings import Settings
from frus_threats.tables import TABLES, dictionary

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These start Airflow, and have tests of their own. Here their options are checked.
ONLY_PARSED = {"run", "up"}


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [re.sub(r"\b(berlin|china)\b", "marenport", block) for block in found]


def with_blocks(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


@pytest.fixture
def as_a_user(refreshed_store, tmp_path, monkeypatch):
    monkeypatch.setenv("FRUS_HOME", str(refreshed_store.home))
    monkeypatch.chdir(tmp_path)
    Path("my-text.txt").write_text("They may seize the canal by force. The talks resume on Monday.")
    Path("include").symlink_to(ROOT / "include")
    Path("restraint.md").write_text("The speaker says that their side will hold back.")
    Path("narrower.md").write_text("The speaker says that their side will hold back from force.")


@with_blocks("sh")
def test_commands_work(page, as_a_user):
    text = "".join(blocks(page, "sh"))
    commands = re.findall(r'(?:^|\$\(|exec \S+ )frus-threats ((?:[^"\n)]|"[^"]*")*)', text, re.MULTILINE)
    targets = re.findall(r"^make (\S+)", text, re.MULTILINE)
    assert commands or targets or "python" in text
    assert [name for name in targets if f"\n{name}:" not in (ROOT / "Makefile").read_text()] == []
    needs_endpoint = False
    for command in commands:
        arguments = shlex.split(command.partition(" > ")[0], comments=True)
        build_parser().parse_args(arguments)
        # From there on, tests/llm/test_manual.py runs them.
        needs_endpoint |= arguments[:2] == ["labels", "auto"]
        if ONLY_PARSED.isdisjoint(arguments) and not needs_endpoint:
            assert main(arguments) == 0, command


def test_every_setting_and_dag_is_in_the_manual():
    def found(pattern, files):
        return {name for file in files for name in re.findall(pattern, file.read_text())}

    assert found(r"`(FRUS_[A-Z_]+)`", PAGES) == found(r'"(FRUS_[A-Z_]+)"', ROOT.glob("include/**/*.py")) | {"FRUS_PORT"}
    listed = found(
        r"(?m)^\| `(\w+?)(?:<collection>)?` \| (?:Daily|Nightly|Every|On request)", [ROOT / "docs/operations.md"]
    )
    assert listed == found(r'frus_dag\(\s*f?"(\w+)', ROOT.glob("dags/*.py"))


@with_blocks("sql")
def test_queries_give_rows(page, demo_run):
    with open_read_only(demo_run.home / "frus.duckdb") as database:
        for query in blocks(page, "sql"):
            assert database.sql(query).fetchall(), query


@with_blocks("python")
def test_python_runs(page, as_a_user, capsys):
    for code in blocks(page, "python"):
        # From a file, since a step's code is hashed. One example adds a table.
        (example := Path("example.py").resolve()).write_text(code)
        with patch.dict(TABLES):
            runpy.run_path(str(example))
        assert capsys.readouterr().out or "print(" not in code


def test_the_collections_example_loads(tmp_path, monkeypatch):
    (tmp_path / "own.yaml").write_text(blocks(ROOT / "docs" / "operations.md", "yaml")[0])
    monkeypatch.setenv("FRUS_COLLECTIONS", str(tmp_path / "own.yaml"))
    assert load_collections(Settings.load())["korea"].entries[0].chapters == ("Korea",)


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_data_dictionary_is_current():
    assert (ROOT / "docs" / "data-dictionary.md").read_text() == dictionary.render(), "Run `make docs`."
