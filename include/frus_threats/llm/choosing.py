"""The sentences that the language model is asked about."""

from collections.abc import Set
from typing import TYPE_CHECKING

import pandas as pd

from frus_threats.labels.draws import draw, least_covered, settled
from frus_threats.labels.frames import draw_order
from frus_threats.labels.journal import KEY, SentenceKey, open_journal
from frus_threats.labels.matching import with_text
from frus_threats.llm.plan import Plan
from frus_threats.store import Store, digest

if TYPE_CHECKING:
    from frus_threats.models.least_sure import LeastSure


def random_sentences(store: Store, plan: Plan, size: int, unanswered: Set[SentenceKey]) -> pd.DataFrame:
    """Up to `size`: the rest of an unfinished draw, or else a new one where random labels are fewest.

    `left_behind` marks a sentence that has no answer although later ones of its draw have.
    """
    name, request, left = plan.construct.name, plan.request, []
    purpose = digest("language model", plan.coder, name, plan.scope.name, sorted(request.volumes))
    with open_journal(store) as journal:
        done = settled(journal, name, plan.coder)
        for (each,) in journal.execute("SELECT draw FROM draws WHERE purpose = ? ORDER BY rowid", [purpose]).fetchall():
            order = draw_order(journal, each)
            reach = max((rank for rank, key in enumerate(order) if key in done), default=0)
            left += [(*key, each, rank < reach) for rank, key in enumerate(order) if key not in done]
    done |= unanswered
    wanted = pd.DataFrame([row for row in left if row[:3] not in done], columns=[*KEY, "draw", "left_behind"])
    if not (unfinished := with_text(store, wanted.drop_duplicates(KEY))).empty:
        return unfinished.head(size)
    for frame in [plan.frame] if request.volumes else [least_covered(store, plan.frame, name), plan.frame]:
        if new := draw(store, plan.scope, frame, size, done, seed=request.seed, purpose=purpose):
            return new.offered
    return unfinished


def least_sure_sentences(
    store: Store, plan: Plan, ranking: LeastSure, size: int, unanswered: Set[SentenceKey]
) -> pd.DataFrame:
    """Up to `size`. None until there are answers of both kinds, since no model can be fitted before that."""
    with open_journal(store) as journal:
        skips = "SELECT fingerprint FROM standing WHERE construct = ? AND coder = ? AND value IS NULL"
        skipped = {row[0] for row in journal.execute(skips, [plan.construct.name, plan.coder])}
    return ranking.next(plan.construct.name, size, skipped | {key.fingerprint for key in unanswered})
