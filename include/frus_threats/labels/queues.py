"""The next sentence for a coder, from one of three queues."""

from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain, islice
from threading import Lock

from cachetools import LRUCache, cached

from frus_threats.errors import FrusError
from frus_threats.labels.coders import recorded_name
from frus_threats.labels.coding import QUEUES, Offer, offer
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.draws import draw, settled, whole_frame
from frus_threats.labels.frames import draw_order
from frus_threats.labels.journal import KEY, SentenceKey, open_journal
from frus_threats.labels.scope import Scope, find_scope
from frus_threats.labels.uncertain import uncertain_pool
from frus_threats.store import Store, digest

# Draws on one frame pool into one sample, and a small one opens the files of only a few volumes.
RANDOM_DRAW_SIZE = 25
# Coders who work at once each take their own pick of this many, and so seldom get the same sentence.
UNCERTAIN_CHOICES = 10


def next_sentence(store: Store, queue: str, construct: str, coder: str, collection: str | None = None) -> Offer | None:
    """None when the queue is empty. The Random queue records a draw when the coder has none to follow."""
    if queue not in QUEUES:
        raise FrusError(f"There is no queue {queue!r}. There are: {', '.join(QUEUES)}.")
    definition = get_construct(store, construct)
    scope = find_scope(store, collection)
    with open_journal(store) as journal:
        coder = recorded_name(journal, coder)
    if queue == "random":
        return _random(store, construct, coder, scope)
    if queue == "second_opinion":
        with closing(_coded_by_others(store, construct, coder, scope)) as keys:
            return _first(store, keys, queue)
    pool = uncertain_pool(store, definition, scope)
    with open_journal(store) as journal:
        answered = "SELECT 1 FROM standing WHERE construct = ? AND fingerprint = ?"
        open_keys = (key for key in pool if not journal.execute(answered, [construct, key.fingerprint]).fetchone())
        choices = list(islice(open_keys, UNCERTAIN_CHOICES))
    return _first(store, sorted(choices, key=lambda key: digest(coder, key)), queue)


def _first(store: Store, keys: Iterable[SentenceKey], queue: str, draw_id: str | None = None) -> Offer | None:
    return next(filter(None, (offer(store, key, queue, draw_id) for key in keys)), None)


def _random(store: Store, construct: str, coder: str, scope: Scope) -> Offer | None:
    """Each coder follows a draw of their own, so that two at once neither collide nor leave holes in one order."""
    purpose = digest(coder, construct, scope.name, scope.key)
    with open_journal(store) as journal:
        done = settled(journal, construct, coder)
        last = journal.execute("SELECT draw FROM draws WHERE purpose = ? ORDER BY rowid DESC", [purpose]).fetchone()
        order = draw_order(journal, last["draw"]) if last else []
    if order and (found := _first(store, (key for key in order if key not in done), "random", last["draw"])):
        return found
    new = draw(store, scope, whole_frame(store, scope), RANDOM_DRAW_SIZE, done, purpose=purpose)
    return _first(store, map(SentenceKey._make, new.offered[KEY].to_numpy()), "random", new.id) if new else None


def _coded_by_others(store: Store, construct: str, coder: str, scope: Scope) -> Generator[SentenceKey]:
    """Other users' sentences, then the random default ones. Fingerprints are hashes, so their order is a shuffle."""
    members = _members(store, scope)
    with open_journal(store) as journal:
        mine = "SELECT fingerprint FROM standing WHERE construct = ? AND coder = ?"
        answered = {row[0] for row in journal.execute(mine, [construct, coder])}
        others = journal.execute(
            "SELECT volume, document, fingerprint FROM standing "
            "WHERE construct = ? AND value NOT NULL ORDER BY fingerprint",
            [construct],
        )
        for key in chain(others, _random_defaults(store, construct)):
            if key[2] not in answered and (key[0], key[1]) in members:
                yield SentenceKey(*key)


def _random_defaults(store: Store, construct: str) -> Generator[tuple[str, ...]]:
    defaults = default_labels(store)
    random = defaults.loc[(defaults.construct == construct) & (defaults["sample"] == "random"), KEY]
    yield from zip(*(column.tolist() for _, column in random.sort_values("fingerprint").items()), strict=True)


@cached(LRUCache(4), lambda store, scope: (store.home, scope), Lock())
def _members(store: Store, scope: Scope) -> set[tuple[str, str]]:
    members: set[tuple[str, str]] = set()
    for record in scope.collections:
        rows = store.read(record, "collections", ["volume", "document"]).to_pydict()
        members.update(zip(rows["volume"], rows["document"], strict=True))
    return members
