"""How far each construct has come, and what its model still needs, up to the last answer."""

from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import pandas as pd

from frus_threats.labels.constructs import Construct
from frus_threats.labels.defaults import LABELS_TO_FINE_TUNE
from frus_threats.labels.journal import open_journal
from frus_threats.labels.training import sentences_labelled_now
from frus_threats.models import registry
from frus_threats.models.examples import MIN_TO_TEST, MIN_TO_TRAIN, Examples, can_test
from frus_threats.models.following import rows_in_use
from frus_threats.settings import can_fine_tune
from frus_threats.store import Store


class Tally(NamedTuple):
    yes: int
    no: int

    @classmethod
    def of(cls, labels: pd.DataFrame) -> Tally:
        return cls(int((labels.value == 1).sum()), int((labels.value == 0).sum()))

    def __str__(self) -> str:
        return f"{self.yes:,} yes and {self.no:,} no"

    def short_of(self, least: int) -> str:
        return " and ".join(f"{least - count} more {word}" for word, count in self._asdict().items() if count < least)


@dataclass(frozen=True)
class Standing:
    construct: Construct
    # Users' labels: those that count, and those that were given under a codebook since rewritten.
    labels: Tally
    superseded: int
    # Its row of `models` in the model in use.
    model: dict[str, Any] | None
    # none, outdated, or the gate's decision.
    state: str
    needs: list[str]


def standing(store: Store, construct: Construct) -> Standing:
    with open_journal(store) as journal:
        yes, no, superseded = journal.execute(
            "SELECT count(*) FILTER (WHERE NOT superseded AND value), count(*) FILTER (WHERE NOT superseded AND NOT "
            "value), count(*) FILTER (WHERE superseded) FROM kept_labels WHERE construct = ?",
            [construct.name],
        ).fetchone()
    model = next((row for row in rows_in_use(store) if row["construct"] in construct.names), None)
    state = model["decision"] if model else "none"
    if model and construct.outdates(model["codebook_version"]):
        state = "outdated"
    labels = Tally(yes, no)
    needs = [] if construct.built_in or construct.retired else _needs(store, construct, labels, state)
    return Standing(construct, labels, superseded, model, state, needs)


def _needs(store: Store, construct: Construct, given: Tally, state: str) -> list[str]:
    """Splits the labels as training does, so it promises only what a refresh will do."""
    sentences = sentences_labelled_now(store, construct.name)
    examples = Examples.of(construct.name, sentences)
    training, held_out, needs = Tally.of(examples.training), Tally.of(examples.held_out), []
    if not examples.can_train:
        label = "Label" if construct.words else "Give it search words, and label"
        needs.append(f"A model needs {training.short_of(MIN_TO_TRAIN)} to train on. {label} in the Uncertain queue.")
        needs += _where_the_rest_go(examples, given)
    elif registry.is_pinned(store):
        needs.append("A model is pinned, so no refresh trains another until you unpin it.")
    elif state in ("none", "outdated"):
        needs.append(f"The next refresh trains a model on {training}.")
        needs += _where_the_rest_go(examples, given)
    if not can_test(examples.held_out):
        needs.append(
            f"Testing it takes {held_out.short_of(MIN_TO_TEST)} among the random labels that are held out"
            f"{_at_this_rate(int((sentences['sample'] == 'random').sum()), held_out)}."
        )
    elif state == "unvalidated":
        needs.append("It has enough random labels to be tested. If a refresh leaves it unvalidated, train on more.")
    if len(examples.training) >= LABELS_TO_FINE_TUNE and not can_fine_tune():
        needs.append("With so many labels, fine-tuning gives a better model. It needs the extra `train`.")
    return needs


def _where_the_rest_go(examples: Examples, given: Tally) -> list[str]:
    training, held_out, sealed = Tally.of(examples.training), len(examples.held_out), len(examples.sealed)
    if training == given:
        return []
    said = [f"Of the {given}, {training} can train."]
    if held_out or sealed:
        said.append(
            f"{held_out:,} are held out to validate the model and {sealed:,} are sealed to test it. Whole documents go "
            "to one part, so with few documents the parts are uneven."
        )
    if (others := sum(given) - sum(training) - held_out - sealed) > 0:
        said.append(f"Another {others:,} repeat a sentence, or are of a sealed document or of text that is not loaded.")
    return said


def _at_this_rate(random: int, held_out: Tally) -> str:
    if min(held_out) < MIN_TO_TRAIN:
        return ", as about two in five are"
    more = random * (MIN_TO_TEST / min(held_out) - 1)
    return f": about {ceil(more / 10) * 10:,} more from the Random queue, at the rate so far"
