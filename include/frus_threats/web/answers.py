"""A sentence and a coder's answer to it, as forms and addresses carry them."""

from collections.abc import Mapping

from frus_threats.errors import FrusError
from frus_threats.labels.journal import SentenceKey

ANSWERS = {"yes": 1, "no": 0, "skip": None}


def key_in(fields: Mapping[str, str]) -> SentenceKey:
    return SentenceKey(*(fields.get(name, "") for name in SentenceKey._fields))


def answer_in(fields: Mapping[str, str]) -> int | None:
    if fields.get("answer") not in ANSWERS:
        raise FrusError(f"An answer is one of {', '.join(ANSWERS)}.")
    return ANSWERS[fields["answer"]]
