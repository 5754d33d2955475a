"""The steps that train, score and evaluate."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from frus_threats.models import registry
from frus_threats.models.encoder.recipe import CannotFineTune, Recipe
from frus_threats.models.shipped import files as shipped
from frus_threats.settings import can_fine_tune
from frus_threats.steps import Outcome, Output, Wait, Work, step
from frus_threats.store import Store
from frus_threats.store.datasets import (
    CHOSEN,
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

TAKEN: Dataset = Dataset("refreshed/shipped")
TAKEN_LINEAR: Dataset = Dataset("refreshed/shipped_linear")


def _chosen_model_is_broken(store: Store) -> bool:
    """Whether a record that it needs has been lost: its pointer, itself, a classifier or an encoder."""
    if (model := registry.model_at(store, CHOSEN)) is None:
        return bool(CHOSEN.get(store) or IN_USE.get(store))
    return registry.whole_classifiers(store, model).keys() != model.info["classifiers"].keys()


def _shipped_and_chosen(store: Store) -> object:
    return shipped.model_id(), _chosen_model_is_broken(store)


@step(reads=[LABELS], writes=TAKEN, also_writes=[MODELS, CHOSEN], watches=_shipped_and_chosen)
def take_shipped_model(work: Work) -> Output:
    """Take the shipped model as a home's first. A model of the home's own is challenged by it, once."""
    return _take_shipped(work, "cascade")


@step(reads=[LABELS], writes=TAKEN_LINEAR, also_writes=[MODELS, CHOSEN], watches=_shipped_and_chosen)
def take_shipped_linear_stage(work: Work) -> Output:
    """What a quick run does instead: take the shipped linear model, and only where there is no model."""
    return _take_shipped(work, "linear")


@step(
    reads=[LABELS, TAKEN, TAKEN_LINEAR],
    writes=Dataset("refreshed/linear"),
    also_writes=[MODELS, CHOSEN],
    watches=_chosen_model_is_broken,
)
def train_linear(work: Work) -> Output:
    """Refit, calibrate and gate the cheap stages of each construct whose labels changed, on the encoder that it has."""
    store, constructs = work.store, _examples(work)

    from frus_threats.models.challenge import challenge
    from frus_threats.models.challengers import trained_again
    from frus_threats.models.entries import standing_entries
    from frus_threats.models.examples import MIN_TO_TRAIN
    from frus_threats.models.following import follow_constructs

    followed = follow_constructs(store)
    standing = standing_entries(store)
    challengers = [found for each in constructs if (found := trained_again(store, each, standing.get(each.construct)))]
    reason = f"no construct has {MIN_TO_TRAIN} training labels of each value in the loaded volumes"
    outcome = challenge(store, challengers) if challengers else Outcome("skipped", reason)
    if followed:
        outcome = Outcome("done", "; ".join([*followed, outcome.detail] if outcome.status == "done" else followed))
    return Output(outcome=outcome)


@step(
    reads=[LABELS],
    writes=Dataset("refreshed/encoder"),
    also_writes=[ENCODERS],
    watches=lambda store: (Recipe.named(store.settings.encoder).key, can_fine_tune(), _chosen_model_is_broken(store)),
)
def train_encoder(work: Work) -> Output:
    """Give your own constructs an encoder, and fine-tune one if your labels call for it. Stopped, it resumes."""
    constructs = [examples for examples in _examples(work) if examples.suit_an_encoder]

    from frus_threats.models.challenge import challenge
    from frus_threats.models.tuning import encoder_challengers

    try:
        challengers = list(encoder_challengers(work.store, constructs))
    except CannotFineTune as error:
        raise Wait(f"the model in use stays. {error}") from error
    if not challengers:
        return Output(outcome=Outcome("unchanged", "no construct's labels call for another encoder"))
    return Output(outcome=challenge(work.store, challengers))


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


def _take_shipped(work: Work, kind: shipped.Kind) -> Output:
    from frus_threats.models.challenge import challenge
    from frus_threats.models.challengers import as_shipped
    from frus_threats.models.entries import past_entries, standing_entries

    standing, tried = standing_entries(work.store), {each.classifier_id for each in past_entries(work.store)}

    def is_wanted(construct: str) -> bool:
        if not (entry := standing.get(construct)):
            return True
        # After a rollback to the linear stage, new labels bring the encoder back.
        lacks_encoder = entry.origin == shipped.classifier_id(construct, "linear")
        return kind == "cascade" and (lacks_encoder or shipped.classifier_id(construct, kind) not in tried)

    wanted = [*filter(is_wanted, shipped.manifest()["constructs"])]
    outcome = Outcome("unchanged", "every built-in construct has its model")
    if wanted:
        outcome = challenge(work.store, [as_shipped(work.store, each, kind) for each in _examples(work, wanted)])
    return Output(info={"model_id": shipped.model_id()}, outcome=outcome)


def _examples(work: Work, constructs: Sequence[str] = ()) -> list[Examples]:
    if registry.is_pinned(work.store):
        raise Wait("a model is pinned, so no challenger is trained")

    from frus_threats.models.examples import Examples

    return [Examples.load(work.store, construct) for construct in constructs or work.one(LABELS).info["constructs"]]
