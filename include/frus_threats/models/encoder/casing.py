"""Mixed case for text that has lost it. In capitals, as cables often are, the encoder would miss half the threats."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MOSTLY = 0.6
_WORD = re.compile(r"(?P<after_apostrophe>(?<=\w['’]))?[^\W\d_]+")
_LETTER = re.compile(r"[^\W\d_]")


def lacks_case(text: str) -> bool:
    """A cable in capitals may still have an editor's note, or a name such as McCoy."""
    words = text.split()
    in_capitals = sum(map(len, filter(str.isupper, words)))
    return text.islower() or text.isupper() or in_capitals > MOSTLY * sum(map(len, words))


def in_mixed_case(tokenizer: Tokenizer, text: str) -> str:
    """With each word in its commonest form, if the text `lacks_case`."""
    if not lacks_case(text):
        return text

    def recased(word: re.Match[str]) -> str:
        return _commonest_form(tokenizer, word[0]) if word["after_apostrophe"] is None else word[0].lower()

    return _LETTER.sub(lambda first: first[0].upper(), _WORD.sub(recased, text), count=1)


@lru_cache(2**15)
def _commonest_form(tokenizer: Tokenizer, word: str) -> str:
    def rarity(form: str) -> tuple[int, int]:
        # A vocabulary lists its commonest pieces first.
        pieces = tokenizer.encode(form, add_special_tokens=False).ids
        return len(pieces), sum(pieces)

    return min(word.lower(), word.capitalize(), word.upper(), key=rarity)
