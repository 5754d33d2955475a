"""Scoring the corpus, volume by volume, and switching to a new model's scores all at once."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from frus_threats.models import registry
from frus_threats.store import Record, Store, digest

if TYPE_CHECKING:
    from frus_threats.models.scorer import Scorer


def volumes_to_score(store: Store) -> list[str]:
    """The volumes whose present text the chosen model has not scored."""
    chosen = store.record(registry.CHOSEN)
    return list(unscored(store, chosen.key)) if chosen else []


def score_volumes(store: Store, volumes: Sequence[str]) -> str:
    chosen = store.record(registry.CHOSEN)
    waiting = unscored(store, chosen.key) if chosen else {}
    wanted = {volume: waiting[volume] for volume in volumes if volume in waiting}
    if chosen is None or not wanted:
        return "unchanged: nothing to score"
    from frus_threats.models.scorer import Scorer

    scorer = Scorer(store, chosen.key)
    sentences = sum(_score_volume(store, scorer, volume, corpus) for volume, corpus in wanted.items())
    return f"scored {sentences:,} sentences of {len(wanted)} volume(s) with {chosen.key}"


def switch(store: Store) -> str:
    """Puts the chosen model in use, if it has scored every volume."""
    with store.lock("models"):
        chosen, in_use = store.record(registry.CHOSEN), store.record(registry.IN_USE)
        if chosen is None:
            return "skipped: there is no model yet"
        if in_use and (in_use.key, in_use.info["pinned"]) == (chosen.key, chosen.info["pinned"]):
            return f"unchanged: {chosen.key} is in use"
        if waiting := unscored(store, chosen.key):
            return f"skipped: {chosen.key} has yet to score {len(waiting)} volume(s)"
        registry.put_in_use(store, chosen)
        return f"{chosen.key} is now in use"


def unscored(store: Store, model_id: str) -> dict[str, Record]:
    scored = {record.key for record in store.records(f"scores/{model_id}").values()}
    corpus = {name.removeprefix("corpus/"): record for name, record in store.records("corpus").items()}
    return {volume: record for volume, record in corpus.items() if _key(model_id, record) not in scored}


def _key(model_id: str, corpus: Record) -> str:
    return digest(model_id, corpus.name, corpus.key)


def _score_volume(store: Store, scorer: "Scorer", volume: str, corpus: Record) -> int:
    import pyarrow as pa

    sentences = store.read(corpus, "sentences", ["volume", "document", "position", "fingerprint", "text"])
    probabilities = scorer.probabilities(sentences["text"].to_pylist(), shelf=volume)
    predictions = scorer.predictions(probabilities)
    keys = {name: sentences[name] for name in ("volume", "document", "position", "fingerprint")}
    rows = pa.concat_tables(
        pa.table(
            {
                **keys,
                "construct": pa.repeat(construct, len(sentences)),
                "model_id": pa.repeat(scorer.model_id, len(sentences)),
                "probability": probabilities[construct],
                "predicted": predictions[construct],
            }
        )
        for construct in scorer.constructs
    )
    store.put(
        f"scores/{scorer.model_id}/{volume}",
        _key(scorer.model_id, corpus),
        {"scores": rows},
        volume=volume,
        requires={corpus.name: corpus.key, registry.IN_USE: scorer.model_id},
    )
    return len(sentences)
