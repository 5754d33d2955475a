"""Which words of a sentence made it match."""

import re
from itertools import groupby

from frus_threats.search.query import Query, terms
from frus_threats.search.words import WORD, starts_of, words


def highlighted(text: str, query: Query | None) -> list[tuple[str, bool]]:
    """The text cut into pieces, with whether the piece matched."""
    # Words stand at the odd places, and what lies between them at the even ones.
    pieces = re.split(f"({WORD.pattern})", text)
    spelled = ["".join(words(piece)) for piece in pieces[1::2]]
    matched: set[int] = set()
    for term in terms(query) if query else ():
        for at in starts_of(term.phrase, spelled):
            matched.update(range(2 * at + 1, 2 * (at + len(term.phrase))))
    runs = groupby(enumerate(pieces), lambda piece: piece[0] in matched)
    return [("".join(piece for _, piece in run), is_match) for is_match, run in runs]
