"""Invented sentences, put together from patterns whose labels are known."""

import random
from typing import NamedTuple


class Sentence(NamedTuple):
    text: str
    degree: int
    issued: bool


WORDS = {
    "who": ["The Minister", "Mr. Halloran", "The Ambassador", "General Marsh", "The Mayor", "Our attaché"],
    "said": ["said", "believes", "remarked", "reported", "told us", "thought", "added"],
    "they": ["the Soviets", "the other side", "their commanders", "the Sovs", "the bloc", "the East Germans"],
    "friend": ["the British", "the French", "our allies", "the U.S. delegation", "the city council"],
    "route": ["the canal", "the northern road", "the ferry", "the air lane", "the rail bridge", "the harbor"],
    "topic": ["trade credits", "the draft note", "visa fees", "the agenda", "grain sales", "the fisheries treaty"],
    "when": ["this week", "before spring", "on Monday", "next month", "after the recess", "within days", "tomorrow"],
}
ROUTINE = [
    "{who} {said} that {friend} would discuss {topic} {when}.",
    "{who} {said} that {they} had again turned down our proposal on {topic}.",
    "We should ask {friend} for their views on {topic} {when}.",
    "{who} {said} that repairs to {route} would be finished {when}.",
    "Two battalions of {friend} will rotate by way of {route} {when}.",
    "{who} {said} that there is no sign that {they} mean to attack {route}.",
    "The working group will resume contingency planning for {route} {when}.",
    "{who} {said} that a delay on {topic} would embarrass {friend}.",
    "Please assure {friend} that we will stand by our promise on {topic} {when}.",
    "{who} {said} that {friend} fear a poor harvest and will raise {topic}.",
]
CONCERN = [
    "{who} {said} that {they} aim to wear down our position on {route}.",
    "Traffic on {route} was harassed by {they} in breach of the rights of {friend}.",
    "{who} is uneasy about the buildup by {they} near {route}.",
    "{who} {said} that {they} are using {topic} to split us from {friend}.",
]
DANGER = [
    "{who} {said} that {they} may seize {route} by force {when}.",
    "If {they} blockade {route} {when}, {friend} will be driven out.",
    "{who} {said} that one miscalculation on {route} could lead to general war.",
    "{who} {said} that {they} mean to attack {route} {when}.",
]
# Worded alike whatever their label, so that no model is perfect.
DOUBTFUL = ["{who} {said} that {they} might press us over {route} {when}.", "{who} is watching {they} on {route}."]
WARNINGS = [
    "Unless {friend} leave {route} {when}, we shall retaliate.",
    "We should warn {they} {when} that any move on {route} will be met in kind.",
]


def invent_sentence(chance: random.Random, tension: float) -> Sentence:
    """`tension` is roughly the share of sentences that show a threat."""
    kinds = [
        (ROUTINE, 0, False),
        (CONCERN, 1, False),
        (DANGER, 2, False),
        (DOUBTFUL, int(chance.random() < 0.4), False),
        (WARNINGS, 0, True),
    ]
    [(patterns, degree, issued)] = chance.choices(kinds, [1 - tension, tension / 2, tension / 2, 0.05, tension / 4])
    text = chance.choice(patterns).format(**{slot: chance.choice(words) for slot, words in WORDS.items()})
    return Sentence(text, degree, issued)
