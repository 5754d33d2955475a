"""What a run will send, and where. Making a plan sends nothing and records nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.labels.coders import recorded_name
from frus_threats.labels.constructs import Construct, get_construct
from frus_threats.labels.draws import MAX_SIZE, checked_seed, whole_frame
from frus_threats.labels.journal import open_journal, select
from frus_threats.labels.scope import Scope, find_scope
from frus_threats.llm.endpoint import Endpoint
from frus_threats.llm.prompt import MAX_SENTENCE_CHARACTERS, instructions
from frus_threats.store import Store

# One sentence in this many is drawn at random. Those test, calibrate and correct the local model.
RANDOM_ONE_IN = 3
MAX_PARALLEL = 64
CHARACTERS_A_TOKEN = 4


@dataclass(frozen=True)
class Request:
    construct: str
    # Earlier runs' answers count, so that running a request again finishes it, and never doubles it.
    limit: int
    collection: str | None = None
    volumes: Sequence[str] = ()
    random: int | None = None
    seed: int | None = None
    parallel: int = 4
    timeout: float = 120

    def __post_init__(self) -> None:
        if not 1 <= self.limit <= MAX_SIZE:
            raise FrusError(f"The limit is from 1 to {MAX_SIZE:,} sentences.")
        if not 0 <= (self.random or 0) <= self.limit:
            raise FrusError("The number to draw at random is from 0 to the limit.")
        if not 1 <= self.parallel <= MAX_PARALLEL or not 0 < self.timeout <= 3600:
            raise FrusError(f"Send 1 to {MAX_PARALLEL} requests at once, with a timeout of up to 3,600 seconds.")
        checked_seed(self.limit, self.seed)


@dataclass(frozen=True)
class Plan:
    request: Request
    endpoint: Endpoint
    construct: Construct
    coder: str
    scope: Scope
    # The documents that sentences come from.
    frame: pd.DataFrame
    answered: int
    # The most that this run sends, and how many of those are drawn at random.
    sentences: int
    random: int


def make_plan(store: Store, endpoint: Endpoint, request: Request) -> Plan:
    construct, scope = get_construct(store, request.construct), find_scope(store, request.collection)
    frame = whole_frame(store, scope, request.volumes)
    with open_journal(store) as journal:
        coder = recorded_name(journal, endpoint.model)
        if journal.execute("SELECT 1 FROM answers WHERE coder = ? AND coder_kind = 'person'", [coder]).fetchone():
            raise FrusError(f"FRUS_LLM_MODEL is {coder!r}, and a person has labelled under that name.")
        answers = select(
            journal,
            "SELECT volume, document, max(draw) AS draw FROM standing WHERE construct = ? AND coder = ? "
            "GROUP BY volume, document, fingerprint",
            [construct.name, coder],
        ).merge(frame[["volume", "document"]].astype("str"))
    sentences = max(min(request.limit, int(frame.sentences.sum())) - len(answers), 0)
    random = min(max(_random_in_all(request, construct) - int(answers["draw"].count()), 0), sentences)
    return Plan(request, endpoint, construct, coder, scope, frame, len(answers), sentences, random)


def notice(store: Store, plan: Plan) -> list[str]:
    """How much text goes where."""
    endpoint, name, source = plan.endpoint, plan.construct.name, ", ".join(plan.request.volumes) or plan.scope.name
    so_far = f"{plan.coder} has answered for {plan.answered:,} sentences of {source} on {name}"
    if not plan.sentences:
        left = "To label more, raise the limit." if plan.request.limit <= plan.answered else "There are no more."
        return [f"Done: {so_far}. {left}"]
    with plan.scope.connect(store) as files:
        [(mean,)] = (
            files.register("frame", plan.frame)
            .execute(
                "SELECT avg(least(length(text), ?)) FROM candidates SEMI JOIN frame USING (volume, document)",
                [MAX_SENTENCE_CHARACTERS],
            )
            .fetchall()
        )
    text, codebook = mean * plan.sentences, len(instructions(plan.construct))
    tokens = (text + codebook * plan.sentences) / CHARACTERS_A_TOKEN
    return [
        f"Up to {plan.sentences:,} sentences of {source} will go to the model {endpoint.model} at {endpoint.url}. "
        + endpoint.whereabouts,
        f"They hold about {_roughly(text)} characters. Each goes alone, with {codebook:,} characters of instructions "
        f"and the codebook of {name} ({plan.construct.codebook_version}): about {_roughly(tokens)} tokens in all.",
        "All are drawn at random."
        if plan.random == plan.sentences
        else f"{plan.random:,} are drawn at random, and the rest are those that a local model is least sure of.",
        *([f"So far {so_far}. Those count towards the limit, and are not sent again."] if plan.answered else []),
    ]


def _random_in_all(request: Request, construct: Construct) -> int:
    """A built-in construct has its model, and named volumes are there to be corrected: both need only random labels."""
    if construct.built_in or request.volumes:
        if request.random not in (None, request.limit):
            raise FrusError("For a built-in construct, or for named volumes, all sentences are drawn at random.")
        return request.limit
    return request.limit // RANDOM_ONE_IN if request.random is None else request.random


def _roughly(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.0f}"
