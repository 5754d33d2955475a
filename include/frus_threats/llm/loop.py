"""A run: a random draw, and then rounds of the sentences that a local model is least sure of."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack

from filelock import Timeout

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import get_construct
from frus_threats.llm.asking import Asker
from frus_threats.llm.choosing import least_sure_sentences, random_sentences
from frus_threats.llm.client import Client
from frus_threats.llm.endpoint import Endpoint
from frus_threats.llm.plan import Plan, Request, make_plan, notice
from frus_threats.steps import Outcome
from frus_threats.store import Store

ROUNDS, SMALLEST_ROUND, LARGEST_ROUND = 12, 50, 500
# Fewer answers may well be all alike.
FEW = 10
GO_ON = "All answers so far are kept, and the same command goes on from there."

type Say = Callable[[str], object]


def label(store: Store, plan: Plan, say: Say = print) -> Outcome:
    """Has the language model label what the plan says. Stopped in any way, it loses only the requests under way."""
    with ExitStack() as stack:
        try:
            stack.enter_context(store.lock("language_model").acquire(blocking=False))
        except Timeout:
            raise FrusError("A language model is labelling in this home already. Wait until it has finished.") from None
        now = make_plan(store, plan.endpoint, plan.request)
        if (now.construct, now.scope, now.sentences) != (plan.construct, plan.scope, plan.sentences):
            raise FrusError("The codebook, the text or the labels have changed since the notice. Nothing was sent.")
        if not plan.sentences:
            return Outcome("unchanged", "the limit is reached")
        asker = Asker(store, plan)
        try:
            asyncio.run(_rounds(store, plan, asker, say))
        except FrusError as error:
            raise type(error)(f"{str(error).rstrip('.')}. This run: {asker.tally()}. {GO_ON}") from None
    summary = f"sent {asker.sent:,} sentences to {plan.coder}: {asker.tally()}"
    if len({reply.value for reply in asker.replies} - {None}) == 1 and asker.sent >= FEW:
        summary += ". Its answers are all alike: check the codebook, or try a larger model"
    if asker.unanswered:
        summary += f". The same command makes up for the {len(asker.unanswered):,} that got no reply"
    return Outcome("done" if any(reply.is_final for reply in asker.replies) else "unchanged", summary)


def label_if_confirmed(store: Store, request: Request, address: str | None, say: Say) -> Outcome:
    """For a request from a form. Whoever filled it in may have been shown another machine's settings."""
    plan = make_plan(store, Endpoint.from_environment(), request)
    for line in notice(store, plan):
        say(line)
    if not address:
        return Outcome("skipped", f"nothing was sent. To send, give send_to as {plan.endpoint.url}")
    if address.strip().rstrip("/") != plan.endpoint.url:
        raise FrusError(f"Nothing was sent: the endpoint is {plan.endpoint.url}, and send_to names another.")
    return label(store, plan, say)


async def _rounds(store: Store, plan: Plan, asker: Asker, say: Say) -> None:
    client, ranking = Client(plan.endpoint, plan.construct, plan.request.timeout), None
    round_size = min(max(plan.request.limit // ROUNDS, SMALLEST_ROUND), LARGEST_ROUND)
    try:
        while asker.left:
            random, sentences = plan.random - (plan.sentences - asker.left), None
            size = random if random > 0 else min(round_size, asker.left)
            if random <= 0:
                from frus_threats.models.least_sure import LeastSure

                ranking = ranking or LeastSure(store, plan.scope)
                queue, sentences = "uncertain", least_sure_sentences(store, plan, ranking, size, asker.unanswered)
            if sentences is None or sentences.empty:
                queue, sentences = "random", random_sentences(store, plan, size, asker.unanswered)
            if sentences.empty:
                return
            for start in range(0, len(sentences), LARGEST_ROUND):
                if get_construct(store, plan.construct.name).codebook_version != plan.construct.codebook_version:
                    raise FrusError("The codebook has been revised meanwhile, so no more is asked under the old one")
                await asker.ask(client, sentences.iloc[start : start + LARGEST_ROUND], queue)
                how = "at random" if queue == "random" else "least sure"
                say(f"{plan.sentences - asker.left:,} of {plan.sentences:,} ({how}): {asker.tally()}")
    finally:
        await client.close()
