import pytest
from llm.stand_in import StandIn

from frus_threats.cli import main
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import open_journal, select


@pytest.fixture
def store(demo_store, monkeypatch):
    monkeypatch.setenv("FRUS_HOME", str(demo_store.home))
    save_construct(demo_store, "allies", "Yes if the sentence names {a friend}.", [], "ann")
    return demo_store


@pytest.fixture
def endpoint(monkeypatch):
    with StandIn(lambda sentence: "the British" in sentence or "the French" in sentence) as server:
        server.key = "sk-invented-4f9Qz7Lm2Xw8Rt5V"
        monkeypatch.setenv("FRUS_LLM_URL", server.url)
        monkeypatch.setenv("FRUS_LLM_MODEL", "stand-in")
        monkeypatch.setenv("FRUS_LLM_KEY", server.key)
        yield server


@pytest.fixture
def command(store, capsys):
    """Runs the command line, expecting an exit status, and returns all that it printed."""

    def run(*arguments, status=0):
        capsys.readouterr()
        ended = main([*map(str, arguments)])
        printed = "".join(capsys.readouterr())
        assert ended == status, printed
        return printed

    return run


@pytest.fixture
def auto(command, endpoint):
    def run(limit, *options, construct="allies", status=0):
        return command(
            "labels", "auto", "--construct", construct, "--limit", limit, "--no-refresh", *options, status=status
        )

    return run


@pytest.fixture
def answers(store):
    def rows():
        with open_journal(store) as journal:
            return select(journal, "SELECT * FROM standing ORDER BY id")

    return rows
