"""Sending sentences a few at a time, and journalling each answer before another request takes its place."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import record_codebook
from frus_threats.labels.journal import KEY, Answer, SentenceKey, add_answers, open_journal
from frus_threats.llm.client import Client, Reply
from frus_threats.llm.plan import Plan
from frus_threats.store import Store

# So many replies in a row without a label mean that something is wrong with all of them.
MAX_FAULTS_IN_A_ROW = 10
# A server may word each of its errors differently.
FAULTS_NAMED = 4


class Question(NamedTuple):
    key: SentenceKey
    queue: str
    draw: str | None


class Asker:
    """One run's requests. Whatever it is given, it takes up no more sentences than the plan has."""

    def __init__(self, store: Store, plan: Plan) -> None:
        self._store, self._plan, self._faults_in_a_row = store, plan, 0
        self.left, self.sent = plan.sentences, 0
        self.replies: Counter[Reply] = Counter()
        self.unanswered: set[SentenceKey] = set()
        with open_journal(store) as journal:
            known = "SELECT text, value FROM standing WHERE construct = ? AND coder = ? ORDER BY turn"
            rows = journal.execute(known, [plan.construct.name, plan.coder])
            self._known = {text: Reply(value, "no label before" if value is None else "") for text, value in rows}

    async def ask(self, client: Client, sentences: pd.DataFrame, queue: str) -> None:
        """A text that the model has answered before, in whatever document, takes that answer and is not sent."""
        sentences = sentences.head(self.left)
        self.left -= len(sentences)
        questions: dict[str, list[Question]] = {}
        for row in sentences.to_dict("records"):
            key = SentenceKey(*(row[column] for column in KEY))
            questions.setdefault(row["text"], []).append(Question(key, queue, row.get("draw")))
        # These have failed before, so a row of them that fail again says nothing of the server.
        doubtful = set(sentences.text[sentences.left_behind]) if "left_behind" in sentences else set()
        waiting, error = deque(questions), None
        under_way: dict[asyncio.Task[Reply | FrusError], str] = {}
        # After an error, the requests under way are still seen to their end: they are paid for.
        while under_way or (waiting and not error):
            while waiting and not error and len(under_way) < self._plan.request.parallel:
                text = waiting.popleft()
                under_way[asyncio.create_task(self._reply(client, text))] = text
            done, _ = await asyncio.wait(under_way, return_when=asyncio.FIRST_COMPLETED)
            came = {under_way.pop(task): task.result() for task in done}
            replies = {text: reply for text, reply in came.items() if isinstance(reply, Reply)}
            errors = [each for each in came.values() if isinstance(each, FrusError)]
            new = {text: reply for text, reply in replies.items() if text not in self._known}
            errors += self._too_many_faults(new[text] for text in new if new[text].is_final or text not in doubtful)
            self._record(replies, questions)
            error = error or next(iter(errors), None)
        if error:
            raise error

    async def _reply(self, client: Client, text: str) -> Reply | FrusError:
        if text in self._known:
            return self._known[text]
        self.sent += 1
        return await client.ask(text)

    def _record(self, replies: dict[str, Reply], questions: dict[str, list[Question]]) -> None:
        """A refusal or an invalid reply is journalled as a skip, so that it is not paid for again."""
        construct, coder, answers = self._plan.construct, self._plan.coder, []
        for text, reply in replies.items():
            self.replies[reply] += len(questions[text])
            if not reply.is_final:
                self.unanswered.update(question.key for question in questions[text])
                continue
            self._known[text] = reply
            answers += [
                Answer(coder, "model", construct.name, *key, text, reply.value, queue, draw, construct.codebook_version)
                for key, queue, draw in questions[text]
            ]
        if answers:
            with open_journal(self._store, write=True) as journal:
                record_codebook(journal, construct)
                add_answers(journal, answers)

    def _too_many_faults(self, replies: Iterable[Reply]) -> list[FrusError]:
        errors = []
        for reply in replies:
            self._faults_in_a_row = self._faults_in_a_row + 1 if reply.fault else 0
            if self._faults_in_a_row == MAX_FAULTS_IN_A_ROW:
                errors.append(FrusError(f"{MAX_FAULTS_IN_A_ROW} sentences in a row got no label ({reply.fault})"))
        return errors

    def tally(self) -> str:
        parts = [f"{self.replies[Reply(1)]:,} yes", f"{self.replies[Reply(0)]:,} no"]
        faults = [(reply.fault, count) for reply, count in self.replies.most_common() if reply.fault]
        parts += [f"{count:,} without a label ({fault})" for fault, count in faults[:FAULTS_NAMED]]
        if others := sum(count for _, count in faults[FAULTS_NAMED:]):
            parts.append(f"{others:,} without one for other reasons")
        return ", ".join(parts)
