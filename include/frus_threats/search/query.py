"""What is typed into a search box: words, "phrases", `prefix*`, OR, `-word` and parentheses."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from frus_threats.errors import FrusError
from frus_threats.search.words import Phrase, words

MOST_PARENTHESES = 20
_TOKEN = re.compile(r'"[^"]*"?|[()|]|(?P<minus>[-−])(?=[\w"(])|[^\s()|"]+')
_OR = ("OR", "|")


@dataclass(frozen=True)
class Term:
    phrase: Phrase
    # Whether other forms of its words count. The engine then adds those that the volumes have.
    by_stem: bool = False


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Query, ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Query, ...]


@dataclass(frozen=True)
class Not:
    part: Query


type Query = Term | AllOf | AnyOf | Not


def parse_query(text: str, match: str = "words") -> Query | None:
    """OR binds its two neighbours, so `Cuba blockade OR quarantine` needs Cuba. None for no text."""
    if not text:
        return None
    if not words(text):
        raise FrusError(f"“{text}” has no letters or digits to search for.")
    if match == "phrase":
        return _term(text)
    if text.count("(") > MOST_PARENTHESES:
        raise FrusError(f"A search may have {MOST_PARENTHESES} pairs of parentheses.")
    tokens = ["NOT" if found["minus"] else found[0] for found in _TOKEN.finditer(re.sub("[“”„]", '"', text))]
    left = deque(token for token in tokens if words(token) or token in ("(", ")", *_OR))
    return _all_of(left, match == "stems", nested=False)


def terms(query: Query, unwanted: bool = False) -> Iterator[Term]:
    """Those that a match may have."""
    match query:
        case Term():
            yield from () if unwanted else (query,)
        case Not(part):
            yield from terms(part, not unwanted)
        case _:
            for part in query.parts:
                yield from terms(part, unwanted)


def with_terms(query: Query, change: Callable[[Term], Term]) -> Query:
    match query:
        case Term():
            return change(query)
        case Not(part):
            return Not(with_terms(part, change))
        case _:
            return type(query)(tuple(with_terms(part, change) for part in query.parts))


def written(query: Query, write: Callable[[Term], str]) -> str:
    """With AND, OR and NOT, as SQL has them."""
    match query:
        case Term():
            return write(query)
        case Not(part):
            return f"NOT {written(part, write)}"
        case _:
            operator = " AND " if isinstance(query, AllOf) else " OR "
            return f"({operator.join(written(part, write) for part in query.parts)})"


def as_read(query: Query) -> str:
    """The query as it was understood, with the forms that a stem stands for."""

    def write(term: Term) -> str:
        text = " ".join("/".join(spellings) for spellings in term.phrase)
        return f"“{text}”" if len(term.phrase) > 1 else text

    text = written(query, write)
    return text[1:-1] if isinstance(query, AllOf | AnyOf) else text


def _all_of(tokens: deque[str], by_stem: bool, nested: bool) -> Query:
    """Forgives a parenthesis that has no partner."""
    parts = []
    while tokens:
        if tokens[0] not in (")", "AND"):
            parts.append(_any_of(tokens, by_stem))
        elif tokens.popleft() == ")" and nested:
            break
    if not parts:
        raise _incomplete()
    return parts[0] if len(parts) == 1 else AllOf(tuple(parts))


def _any_of(tokens: deque[str], by_stem: bool) -> Query:
    parts = [_single(tokens, by_stem)]
    while tokens and tokens[0] in _OR:
        tokens.popleft()
        parts.append(_single(tokens, by_stem))
    return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))


def _single(tokens: deque[str], by_stem: bool) -> Query:
    if not tokens or (token := tokens.popleft()) in (")", "AND", *_OR):
        raise _incomplete()
    if token == "NOT":
        part = _single(tokens, by_stem)
        return part.part if isinstance(part, Not) else Not(part)
    if token == "(":
        return _all_of(tokens, by_stem, nested=True)
    return _term(token, by_stem and not token.startswith('"'))


def _term(text: str, by_stem: bool = False) -> Term:
    """A token of several words, such as "U.S." or "cease-fire", is a phrase too."""
    if re.search(r"(?<!\w)\*|\*\w", text := re.sub(r"\*+", "*", text)):
        raise FrusError(f"In “{text}”, a * can only end a word, as in blockad*.")
    spelled: list[str] = []
    for piece in re.split(r"(?<=\*)", text):
        if found := words(piece):
            spelled += [*found[:-1], found[-1] + "*" * piece.endswith("*")]
    return Term(tuple((word,) for word in spelled), by_stem)


def _incomplete() -> FrusError:
    return FrusError('OR, AND, NOT and parentheses need words to act on. To find such a word itself, write "or".')
