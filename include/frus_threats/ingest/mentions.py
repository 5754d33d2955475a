"""Keeping the `mentions` table in step with the corpus."""

from functools import partial

from frus_threats.parallel import map_in_processes
from frus_threats.store import Record, Store, code_version, digest


def refresh_mentions(store: Store) -> str:
    corpus = store.records("corpus").values()
    due = [record for record in corpus if not store.is_current(f"mentions/{record.volume}", _key(record))]
    if not due:
        return "unchanged"
    found = sum(map_in_processes(partial(_write, store), due, store.settings.workers))
    return f"found {found:,} mentions in {len(due)} volumes"


def _key(corpus: Record) -> str:
    return digest(corpus.key, code_version("corpus/mentions.py", "corpus/names/*.yaml"))


def _write(store: Store, corpus: Record) -> int:
    from frus_threats.corpus.mentions import find_mentions

    documents = store.read(corpus, "documents", ["volume", "document", "date"])
    mentions = find_mentions(store.read(corpus, "sentences", ["volume", "document", "position", "text"]), documents)
    name, tables = f"mentions/{corpus.volume}", {"mentions": mentions}
    store.put(name, _key(corpus), tables, volume=corpus.volume, requires={corpus.name: corpus.key})
    return len(mentions)
