"""The steps that train, score and evaluate."""

from typing import TYPE_CHECKING

from frus_threats.models.encoder.recipe import Recipe
from frus_threats.steps import Outcome, Output, Wait, Work, step
from frus_threats.store import Store
from frus_threats.store.datasets import (
    CHOSEN,
    CLASSIFIERS,
    CORPUS,
    ENCODERS,
    IN_USE,
    LABEL_PLACES,
    LABELS,
    MODELS,
    RESULTS,
    SCORES,
    SEALED,
    Dataset,
    SealedInfo,
)

if TYPE_CHECKING:
    from frus_threats.models.examples import Examples


def _chosen_model_is_broken(store: Store) -> bool:
    chosen = CHOSEN.get(store)
    model = chosen and MODELS.get(store, chosen.key)
    return bool(chosen) and not (
        model and all(CLASSIFIERS.get(store, each) for each in model.info["classifiers"].values())
    )


@step(reads=[LABELS], writes=Dataset("refreshed/linear"), also_writes=[MODELS, CHOSEN], watches=_chosen_model_is_broken)
def train_linear(work: Work) -> Output:
    """Refit, calibrate and gate the cheap stages of each construct whose labels changed, on the encoder that it has."""
    store = work.store
    constructs = [examples for examples in _examples(work) if examples.can_train]

    from frus_threats.models.challenge import challenge, present_encoder
    from frus_threats.models.examples import MIN_TO_TRAIN

    if not constructs:
        reason = f"no construct has {MIN_TO_TRAIN} training labels of each value in the loaded volumes"
        return Output(outcome=Outcome("skipped", reason))
    return Output(outcome=challenge(store, [(examples, present_encoder(store, examples)) for examples in constructs]))


@step(
    reads=[LABELS],
    writes=Dataset("refreshed/encoder"),
    also_writes=[ENCODERS],
    watches=lambda store: Recipe.named(store.settings.encoder).key,
)
def train_encoder(work: Work) -> Output:
    """Fine-tune and gate the encoder, if enough has changed. It resumes if it is stopped."""
    store, recipe = work.store, Recipe.named(work.store.settings.encoder)
    if store.settings.demo and not store.settings.encoder:
        raise Wait("the demo downloads no encoder")
    constructs = [examples for examples in _examples(work) if examples.suit_an_encoder]
    if not constructs:
        return Output(outcome=Outcome("skipped", "no construct has enough random labels to calibrate an encoder"))

    from frus_threats.models.challenge import challenge
    from frus_threats.models.encoder import build
    from frus_threats.models.encoder.recipe import HubUnreachableError

    try:
        encoder = build.recent_enough(store, recipe, constructs) or build.train_encoder(store, recipe, constructs)
    except HubUnreachableError as error:
        raise Wait(f"the model in use stays. {error}") from error
    return Output(outcome=challenge(store, [(examples, encoder) for examples in constructs]))


@step(reads=[CORPUS, CHOSEN], writes=SCORES, batch=12)
def score(work: Work) -> Output:
    """Score a volume with the chosen model. The encoder reads only the sentences that it has not met."""
    from frus_threats.models.scoring import score_volume

    return Output({"scores": score_volume(work.store, work.model_id, work.one(CORPUS))})


@step(reads=[IN_USE, LABELS, LABEL_PLACES, SCORES], writes=SEALED, also_writes=[RESULTS])
def evaluate(work: Work) -> Output[SealedInfo]:
    """Measure the model in use on the random labels of the sealed documents."""
    labelled = {record.volume for record in work.of(LABEL_PLACES)}
    scores = [record for record in work.of(SCORES) if record.volume in labelled]
    work.depends_only_on(work.one(IN_USE).key, work.one(LABELS).key, [record.key for record in scores])

    from frus_threats.models.sealed import measure_on_sealed

    return measure_on_sealed(work, scores)


def _examples(work: Work) -> list[Examples]:
    if (chosen := CHOSEN.get(work.store)) and chosen.info["pinned"]:
        raise Wait("a model is pinned, so no challenger is trained")

    from frus_threats.models.examples import Examples

    return [Examples.load(work.store, construct) for construct in work.one(LABELS).info["constructs"]]
