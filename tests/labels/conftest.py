import pytest
from support import attach_labels

from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.queues import next_sentence


@pytest.fixture
def store(demo_store):
    """The demo home, with a construct that has no default labels."""
    save_construct(demo_store, "resolve", "Firmness, in invented words.", ["ferries"], "ann")
    return demo_store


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
