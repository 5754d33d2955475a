"""Which words of a sentence made it match."""

import re
from itertools import groupby

from frus_threats.search.query import Query, terms
from frus_threats.search.words import WORD, Phrase, words


def highlighted(text: str, query: Query | None) -> list[tuple[str, bool]]:
    """The text cut into pieces, with whether the piece matched."""
    # Words stand at the odd places, and what lies between them at the even ones.
    pieces = re.split(f"({WORD.pattern})", text)
    spelled = ["".join(words(piece)) for piece in pieces[1::2]]
    matched: set[int] = set()
    for term in terms(query) if query else ():
        for at in _starts_of(term.phrase, spelled):
            matched.update(range(2 * at + 1, 2 * (at + len(term.phrase))))
    runs = groupby(enumerate(pieces), lambda piece: piece[0] in matched)
    return [("".join(piece for _, piece in run), is_match) for is_match, run in runs]


def _starts_of(phrase: Phrase, spelled: list[str]) -> list[int]:
    """Where the phrase stands in a list of words."""

    def fits(spellings: tuple[str, ...], word: str) -> bool:
        return any(word.startswith(each[:-1]) if each.endswith("*") else word == each for each in spellings)

    return [at for at in range(len(spelled) - len(phrase) + 1) if all(map(fits, phrase, spelled[at:], strict=False))]
