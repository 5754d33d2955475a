"""Keeping the model in step with the constructs, as they are revised, renamed and retired."""

from dataclasses import replace
from typing import Any

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import Construct, constructs, get_construct
from frus_threats.labels.renaming import rename
from frus_threats.models import registry
from frus_threats.models.entries import Entry, put_model, standing_entries
from frus_threats.store import Store
from frus_threats.store.datasets import CHOSEN, IN_USE, LABELS


def follow_constructs(store: Store) -> list[str]:
    """Chooses a model without the classifiers that no longer measure a construct, and says what changed.

    The gate must not decide this: it keeps a classifier until a better one comes, and none may come.
    """
    known = _by_any_name(store)
    with store.lock("models"):
        standing, kept, changes = standing_entries(store), {}, []
        for name, entry in standing.items():
            construct = known.get(name)
            if not construct or construct.outdates(entry.row["codebook_version"]):
                changes.append(f"withdrew {name}")
                continue
            kept[construct.name] = _named(entry, construct.name)
            if construct.name != name:
                changes.append(f"renamed {name} to {construct.name}")
        if not changes or not kept or registry.is_pinned(store):
            return []
        registry.choose(store, put_model(store, registry.model_at(store, CHOSEN), kept, []))
    return changes


def outdated_results(store: Store) -> dict[str, str]:
    """By construct, as the results name it: why those of the model in use are not of the construct as it is now."""
    if not (rows := rows_in_use(store)):
        return {}
    known, found = _by_any_name(store), {}
    when = "Once the model is unpinned, a refresh" if registry.is_pinned(store) else "The next refresh"
    for row in rows:
        name = row["construct"]
        if not (construct := known.get(name)):
            continue
        if construct.outdates(row["codebook_version"]):
            found[name] = (
                f"{name} is retired. {when} withdraws its model and its series."
                if construct.retired
                else f"The model and the series of {name} are of a codebook that has since been rewritten. "
                f"{when} withdraws them."
            )
        elif construct.name != name:
            found[name] = f"{name} is now named {construct.name}. {when} gives its results the new name."
    return found


def rows_in_use(store: Store) -> list[dict[str, Any]]:
    """The rows of `models` of the model in use, one for each construct."""
    model = registry.model_at(store, IN_USE)
    return store.read(model, "models").to_pylist() if model else []


def rename_unless_pinned(store: Store, name: str, new_name: str, author: str) -> str:
    """A pinned model would go on scoring under the old name, with no labels to correct its series."""
    construct = get_construct(store, name, even_if_retired=True)
    model = registry.model_at(store, CHOSEN) if registry.is_pinned(store) else None
    if model and not construct.built_in and construct.name in model.info["classifiers"]:
        raise FrusError(f"The pinned model {model.key} scores {construct.name} under this name. Unpin it first.")
    return rename(store, name, new_name, author)


def refreshed_codebooks(store: Store) -> dict[str, str]:
    """Each construct's codebook version when the labels were last attached, and so the one that a model learns."""
    rows = store.read(labels, "constructs").to_pylist() if (labels := LABELS.get(store)) else []
    return {row["construct"]: row["codebook_version"] for row in rows}


def _by_any_name(store: Store) -> dict[str, Construct]:
    return {name: each for each in constructs(store, with_retired=True) for name in each.names}


def _named(entry: Entry, name: str) -> Entry:
    return replace(entry, row=entry.row | {"construct": name})
