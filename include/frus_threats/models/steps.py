"""What the DAGs call. Each step decides from the records whether there is work, before it imports anything heavy."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from frus_threats.models import registry
from frus_threats.models.encoder.recipe import HubUnreachableError, Recipe
from frus_threats.models.registry import pin, prune_models
from frus_threats.models.scoring import score_volumes, switch, unscored, volumes_to_score
from frus_threats.store import Record, Store, code_version, digest

if TYPE_CHECKING:
    from frus_threats.models.examples import Examples

__all__ = [
    "headline",
    "pin",
    "prune_models",
    "refresh_encoder",
    "refresh_linear",
    "score_volumes",
    "serve",
    "volumes_to_score",
]


def refresh_linear(store: Store) -> str:
    """Refits the cheap stages of each construct whose labels changed, on the encoder that it has, if any."""

    def refresh() -> str:
        from frus_threats.models.challenge import challenge
        from frus_threats.models.examples import MIN_TO_TRAIN

        constructs = [examples for examples in _examples(store) if examples.can_train]
        if not constructs:
            return f"skipped: no construct has {MIN_TO_TRAIN} training labels of each value in the loaded volumes"
        return challenge(store, [(examples, _present_encoder(store, examples)) for examples in constructs])

    return _if_changed(store, "linear", None, refresh)


def refresh_encoder(store: Store) -> str:
    """Fine-tunes an encoder if none is recent enough, and lets cascades with it challenge the chosen model."""
    recipe = Recipe.named(store.settings.encoder)

    def refresh() -> str:
        from frus_threats.models.challenge import challenge
        from frus_threats.models.encoder.build import recent_enough, train_encoder

        constructs = [examples for examples in _examples(store) if examples.suit_an_encoder]
        if not constructs:
            return "skipped: no construct has enough random labels to calibrate an encoder"
        try:
            encoder = recent_enough(store, recipe, constructs) or train_encoder(store, recipe, constructs)
        except HubUnreachableError as error:
            return f"skipped: the model in use stays. {error}"
        return challenge(store, [(examples, encoder) for examples in constructs])

    with store.lock("encoder-training"):
        return _if_changed(store, "encoder", recipe.key, refresh)


def serve(store: Store) -> str:
    """Switches to the chosen model once it has scored every volume, and measures the model in use."""
    outcome = switch(store)
    in_use, labels, measured = (store.record(name) for name in (registry.IN_USE, "labels", "sealed"))
    if in_use is None or labels is None:
        return outcome
    key = digest(in_use.key, labels.key, sorted(unscored(store, in_use.key)), code_version("models/sealed.py"))
    if measured and measured.key == key:
        return outcome
    from frus_threats.models.sealed import measure_on_sealed

    measure_on_sealed(store, in_use.key, key)
    return f"{outcome.removeprefix('unchanged: ')}; measured it on the sealed documents"


def headline(store: Store) -> list[str]:
    model, sealed = registry.model_at(store, registry.IN_USE), store.record("sealed")
    if model is None:
        return []
    measured = sealed.info["constructs"] if sealed and sealed.info["model_id"] == model.key else {}
    lines = [f"Model in use: {model.key}{' (pinned)' if registry.is_pinned(store) else ''}"]
    for construct, decision in model.info["decisions"].items():
        line = f"  {construct}: {'cascade' if construct in model.info['encoders'] else 'linear'}"
        if decision != "accepted":
            line += f", {decision}"
        if found := measured.get(construct):
            line += ", F1 {f1:.2f} ({low:.2f}-{high:.2f}) on {labels:,} sealed labels, {positives:,} positive".format(
                **found
            )
        lines.append(line)
    return lines


def _if_changed(store: Store, step: str, recipe_key: str | None, refresh: Callable[[], str]) -> str:
    labels = store.record("labels")
    if labels is None:
        return "skipped: there are no labels yet"
    if registry.is_pinned(store):
        return "skipped: a model is pinned, so no challenger is trained"

    def key() -> str:
        chosen = store.record(registry.CHOSEN)
        return digest(labels.key, chosen and chosen.key, recipe_key, registry.classifier_version())

    if store.is_current(f"refreshed/{step}", key()):
        return "unchanged: no label or recipe has changed"
    outcome = refresh()
    if not outcome.startswith("skipped"):
        store.put(f"refreshed/{step}", key())
    return outcome


def _examples(store: Store) -> "list[Examples]":
    from frus_threats.labels.constructs import construct_names
    from frus_threats.models.examples import Examples

    return [Examples.load(store, construct) for construct in construct_names(store)]


def _present_encoder(store: Store, examples: "Examples") -> Record | None:
    chosen = registry.model_at(store, registry.CHOSEN)
    encoder_id = chosen.info["encoders"].get(examples.construct) if chosen else None
    return store.record(f"encoders/{encoder_id}") if encoder_id and examples.suit_an_encoder else None
