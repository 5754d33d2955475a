"""The user's check of a language model: a blind sample of its random draws, and how far the two agree."""

from itertools import product

import pandas as pd
from scipy.stats import binomtest

from frus_threats.errors import FrusError
from frus_threats.labels.agreement import agreement_tables
from frus_threats.labels.coders import DEFAULT_CODER
from frus_threats.labels.constructs import Construct
from frus_threats.labels.current import given_labels
from frus_threats.labels.draws import settled
from frus_threats.labels.frames import draw_order
from frus_threats.labels.journal import KEY, SentenceKey, open_journal
from frus_threats.labels.matching import GIVEN_KEY, with_text
from frus_threats.store import Store

UNDEFINED = "undefined"
AGREEMENT = ["person", "model", "sentences", "both_yes", "person_only", "model_only", "alpha", "precision", "recall"]


def sentences_to_check(store: Store, construct: Construct, size: int, coder: str | None = None) -> pd.DataFrame:
    """The next of the models' random draws that no person has labelled, nor `coder` skipped, each with its draw.

    The start of a draw is a random sample in its turn, so these labels can correct an estimate.
    """
    if size < 1:
        raise FrusError("A check takes 1 sentence or more.")
    asked: dict[str, set[SentenceKey]] = {}
    rows = []
    with open_journal(store) as journal:
        for draw, *key in journal.execute(
            "SELECT draw, volume, document, fingerprint FROM standing "
            "WHERE construct = ? AND coder_kind = 'model' AND draw NOT NULL",
            [construct.name],
        ):
            asked.setdefault(draw, set()).add(SentenceKey(*key))
        done = settled(journal, construct.name, coder)
        for draw, keys in asked.items():
            order = draw_order(journal, draw)
            reach = max((rank for rank, key in enumerate(order, 1) if key in keys), default=0)
            # Each draw has its share of any start of the sample.
            rows += [(rank / reach, *key, draw) for rank, key in enumerate(order[:reach]) if key not in done]
    if not asked:
        raise FrusError(f"No language model has labelled a random draw for {construct.name}. Start with `labels auto`.")
    wanted = pd.DataFrame([row[1:] for row in sorted(rows)], columns=[*KEY, "draw"], dtype="str").drop_duplicates(KEY)
    # Reading the text is what takes time, and a sentence has seldom left it.
    found = with_text(store, wanted.head(size))
    return found if len(found) == size else with_text(store, wanted).head(size)


def agreement_with_models(store: Store, construct: Construct) -> pd.DataFrame:
    """A row for each person and language model, on the sentences that the person met in a random draw.

    The least sure sentences are hard by design, and would understate agreement.
    """
    with open_journal(store) as journal:
        labels = given_labels(store, journal)
    labels = labels[(labels.construct == construct.name) & (labels.coder != DEFAULT_CODER)]
    people = labels[(labels.coder_kind == "person") & labels["draw"].notna()].groupby("coder")
    rows = []
    for (person, own), (model, its) in product(people, labels[labels.coder_kind == "model"].groupby("coder")):
        both = own.merge(its[[*GIVEN_KEY, "value"]], on=GIVEN_KEY, suffixes=("", "_of_model"))
        if both.empty:
            continue
        [alpha] = agreement_tables(pd.concat([own, its]))[0].alpha
        yes, its_yes = int(both.value.sum()), int(both.value_of_model.sum())
        agreed = int((both.value & both.value_of_model).sum())
        counts = len(both), agreed, yes - agreed, its_yes - agreed
        rows.append((person, model, *counts, _rounded(alpha), _share(agreed, its_yes), _share(agreed, yes)))
    return pd.DataFrame(rows, columns=AGREEMENT)


def _rounded(figure: float | None) -> str:
    return UNDEFINED if pd.isna(figure) else f"{figure:.2f}"


def _share(part: int, whole: int) -> str:
    if not whole:
        return UNDEFINED
    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return f"{part / whole:.2f} [{low:.2f}, {high:.2f}]"
