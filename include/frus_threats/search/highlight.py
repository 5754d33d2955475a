"""Which words of a sentence made it match."""

import re
from itertools import groupby

from frus_threats.corpus.stems import stem_texts
from frus_threats.search.criteria import Criteria
from frus_threats.search.words import WORD, words


def highlighted(texts: list[str], criteria: Criteria) -> list[list[tuple[str, bool]]]:
    """Each text cut into pieces, with whether the piece matched."""
    stemmed = set()
    if criteria.stems and texts:
        distinct = list({word for text in texts for word in WORD.findall(text)})
        stems = stem_texts(distinct).to_pylist()
        stemmed = {word for word, own in zip(distinct, stems, strict=True) if set(own) & set(criteria.stems)}
    return [_pieces(text, criteria.phrases, stemmed) for text in texts]


def _pieces(text: str, phrases: tuple[tuple[str, ...], ...], stemmed: set[str]) -> list[tuple[str, bool]]:
    # Words stand at the odd places, and what lies between them at the even ones.
    pieces = re.split(f"({WORD.pattern})", text)
    spelled = tuple("".join(words(piece)) for piece in pieces[1::2])
    matched = {at for at, piece in enumerate(pieces) if piece in stemmed}
    for phrase in phrases:
        for at in range(len(spelled)):
            if spelled[at : at + len(phrase)] == phrase:
                matched.update(range(2 * at + 1, 2 * (at + len(phrase))))
    runs = groupby(enumerate(pieces), lambda piece: piece[0] in matched)
    return [("".join(piece for _, piece in run), is_match) for is_match, run in runs]
