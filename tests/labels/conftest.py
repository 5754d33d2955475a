import argparse
import shutil

import pytest
from support import attach_labels

from frus_threats.cli.labels import add_commands
from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.exporting import export_sheet
from frus_threats.labels.importing import import_labels
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.queues import next_sentence
from frus_threats.settings import Settings
from frus_threats.sheets import write_sheet
from frus_threats.store import Store


@pytest.fixture
def store(demo_store):
    """The demo home, with a construct that has no default labels."""
    save_construct(demo_store, "resolve", "Firmness, in invented words.", ["ferries"], "ann")
    return demo_store


@pytest.fixture
def colleague(ingested_demo_home, tmp_path):
    """Another home with the same text, and no labels of its own."""
    return Store(Settings.load(shutil.copytree(ingested_demo_home, tmp_path / "colleague")))


@pytest.fixture
def command(store, capsys):
    """Runs `frus-threats labels ...`, and returns what it printed."""
    parser = argparse.ArgumentParser()
    add_commands(parser.add_subparsers())

    def run(*arguments, home=store):
        capsys.readouterr()
        args = parser.parse_args(["labels", *map(str, arguments)])
        args.handler(args, home)
        return capsys.readouterr().out

    return run


@pytest.fixture
def sheet(tmp_path):
    def write(header, rows):
        write_sheet(tmp_path / "in.csv", header, rows)
        return tmp_path / "in.csv"

    return write


@pytest.fixture
def take(store, sheet):
    """Imports rows as Ann's."""
    return lambda header, rows, **options: import_labels(store, sheet(header, rows), "ann", **options)


@pytest.fixture
def own(store):
    """Users' current labels, as sorted tuples of the columns asked for."""

    def rows(*columns, home=store):
        labels = export_sheet(home, with_defaults=False)[list(columns)]
        return sorted(labels.astype(object).where(labels.notna(), None).itertuples(index=False, name=None), key=str)

    return rows


@pytest.fixture
def query(store):
    """Attaches the labels, and runs SQL on the files."""

    def run(sql, *parameters, attach=True):
        if attach:
            attach_labels(store)
        with store.connect() as files:
            return files.execute(sql, parameters).fetchall()

    return run


@pytest.fixture
def sentences(store):
    """In-frame sentences whose text occurs once in the corpus, as (key, text)."""
    with store.connect() as files:
        rows = files.sql(
            "SELECT volume, document, fingerprint, text FROM sentences WHERE in_frame "
            "QUALIFY count(*) OVER (PARTITION BY fingerprint) = 1 ORDER BY volume, document, position"
        ).fetchall()
    return [(SentenceKey(*row[:3]), row[3]) for row in rows]


@pytest.fixture
def work(store):
    """Answers the next sentences of a queue with `values`, and returns what was offered."""

    def run(queue, values, coder="ann", construct="resolve", collection="marenport"):
        offers = []
        for value in values:
            offers.append(offer := next_sentence(store, queue, construct, coder, collection))
            answer(store, coder, construct, SentenceKey(*offer[:3]), value, queue, offer.draw)
        return offers

    return run
