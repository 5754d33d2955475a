"""Mixed case for text that has lost it. In capitals, as cables often are, the encoder would miss half the threats."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# Of a text's characters.
MOSTLY = 0.6
_WORD = re.compile(r"(?P<after_apostrophe>(?<=\w['’]))?[^\W\d_]+")
_LETTER = re.compile(r"[^\W\d_]")


def lacks_case(text: str) -> bool:
    """A cable in capitals may still have an editor's note, or a name such as McCoy."""
    words = text.split()
    in_capitals = sum(map(len, filter(str.isupper, words)))
    return text.islower() or text.isupper() or in_capitals > MOSTLY * sum(map(len, words))


def in_mixed_case(tokenizer: Tokenizer, texts: Iterable[str]) -> list[str]:
    """In each text that `lacks_case`, every word takes its commonest form."""

    def rarity(form: str) -> tuple[int, int]:
        # A vocabulary lists its commonest pieces first.
        pieces = tokenizer.encode(form, add_special_tokens=False).ids
        return len(pieces), sum(pieces)

    @cache
    def commonest(word: str) -> str:
        return min(word.lower(), word.capitalize(), word.upper(), key=rarity)

    def recased(text: str) -> str:
        text = _WORD.sub(lambda word: commonest(word[0]) if word["after_apostrophe"] is None else word[0].lower(), text)
        return _LETTER.sub(lambda first: first[0].upper(), text, count=1)

    return [recased(text) if lacks_case(text) else text for text in texts]
