"""Where a sentence refers to an actor: by name or capital, by one of its officials, or by a word such as "rebels"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from frus_threats.attribution.cues import GROUP_OF, HALVES, cues_of, rulers_in
from frus_threats.corpus.actor_names import actor_named, names_in, words_of
from frus_threats.corpus.actors import UNITED_STATES, actors, ccode, government_in
from frus_threats.corpus.name_matching import GOVERNMENT_OF

type Manner = Literal["name", "capital", "half", "person", "group"]

_words_of_token = lru_cache(maxsize=1 << 18)(words_of)


class Reference(NamedTuple):
    actor: str
    start: int
    end: int
    manner: Manner


def words_in(text: str) -> list[str]:
    return list(chain.from_iterable(map(_words_of_token, _tokens(text))))


def words_by_token(text: str) -> list[tuple[str, list[str]]]:
    """What stands between spaces, each with its share of `words_in`."""
    return [(token, _words_of_token(token)) for token in _tokens(text)]


def _tokens(text: str) -> list[str]:
    return text.replace("U. S. S. R", "USSR").replace("U. S.", "U.S.").split()


def officials(people: Iterable[tuple[str | None, str | None]]) -> dict[str, str]:
    """The foreign country of each surname, from pairs of a name and a country. A shared name goes by majority."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for name, country in people:
        if name and country in actors() and (words := [*filter(str.istitle, words_in(name.partition(",")[0]))]):
            # "Chou En-lai" has no comma, and its surname first. "Castro Ruz, Fidel" may go by either of two.
            for surname in {words[0], words[-1 if "," in name else 0]}:
                votes[surname][str(country)] += 1
    leading = {surname: countries.most_common(1)[0][0] for surname, countries in votes.items() if len(surname) > 2}
    return {surname: country for surname, country in leading.items() if country != UNITED_STATES}


def references_in(words: list[str], year: int | None, people: Mapping[str, str]) -> list[Reference]:
    """`people` is as from `officials`."""
    found, named = [], set[int]()
    for start, name in names_in(words):
        named.update(range(start, end := start + len(name)))
        if not (actor := actor_named(name, year)):
            # "Pathet Lao" is no state, but it is a group.
            if words[start].lower() in GROUP_OF:
                named.remove(start)
        elif actor in HALVES and not ccode(actor, year) and (year or 0) > 1945:
            found += [Reference(half, start, end, "half") for half in HALVES[actor]]
        else:
            manner: Manner = "name" if actor_named(name, year, capitals=False) else "capital"
            found.append(Reference(actor, start, end, manner))
    rulers, in_capitals = rulers_in(year), "".join(words).isupper()
    for start, word in enumerate(words):
        if start in named:
            continue
        surname = word.title() if in_capitals else word
        if state := people.get(surname) or rulers.get(surname):
            actor = government_in(state, year)
            if found and found[-1] == (actor, found[-1].start, start, "person"):
                found[-1] = found[-1]._replace(end=start + 1)
            else:
                found.append(Reference(actor, start, start + 1, "person"))
        elif word.lower() in GROUP_OF:
            found.append(Reference(GROUP_OF[word.lower()], start, start + 1, "group"))
    return found


def abbreviations(named: Counter[str]) -> dict[str, str]:
    """What "GOI" and the like stand for: the state with that initial that is named most."""
    states = [actor for actor, _ in named.most_common() if actor in actors() and actors()[actor].kind == "state"]
    found = {f"GO{actor.split()[-1][0]}": actor for actor in reversed(states) if actor != UNITED_STATES}
    return {short: actor for short, actor in found.items() if (short,) in GOVERNMENT_OF}


def parts_played(reference: Reference, words: list[str]) -> Iterator[str]:
    """Whether the words around it say that the actor acts, suffers or fears. `words` are in lower case."""
    after = {*chain.from_iterable(map(cues_of, words[reference.end : reference.end + 3]))}
    before = {*chain.from_iterable(map(cues_of, words[max(reference.start - 3, 0) : reference.start]))}
    is_agent = "acts" in before and not {"by", "from"}.isdisjoint(words[max(reference.start - 2, 0) : reference.start])
    if "acts" in after or is_agent:
        yield "acts"
    if "suffers" in before and not is_agent:
        yield "suffers"
    if "fears" in after:
        yield "fears"
