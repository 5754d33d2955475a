"""The perceivers, sources and domains that a question names. A misspelt one would pass for a share of 0."""

from collections.abc import Iterable

from frus_threats.corpus.actors import other_names
from frus_threats.errors import FrusError
from frus_threats.measure.answers import PAIR
from frus_threats.questions.columns import ATTRIBUTION
from frus_threats.questions.expressions import Expression, compared_texts, parse
from frus_threats.questions.question import Question
from frus_threats.questions.sources import Source
from frus_threats.store.query import literal
from frus_threats.tables.attributions import DOMAINS, NON_STATE, NONE, UNKNOWN


def actor_conditions(source: Source, question: Question) -> list[Expression]:
    """`--perceiver` and `--source` as conditions. They take a name in any letter case."""
    conditions = []
    for role, name in (("perceiver", question.perceiver), ("source", question.source)):
        if name is not None:
            known = _closest(source, role, name)
            if not known or known[0].casefold() != name.casefold():
                raise FrusError(f"--{role} {name!r} is no actor's name. The closest are: {', '.join(known)}.")
            _check_era(source, role, known[0])
            conditions += parse(source.files, role, f"{role} = {literal(known[0])}")
    return conditions


def check_names(source: Source, expressions: Iterable[Expression], hints: Iterable[str]) -> None:
    for each in expressions:
        for column, name in compared_texts(each.tree):
            if column in ATTRIBUTION and name not in (known := _closest(source, column, name)):
                fault = f"{each.given}: no {column} is named {name!r}. The closest are: {', '.join(known)}."
                raise FrusError(" ".join([fault, *hints]))
            if column in PAIR:
                _check_era(source, column, name)


def _check_era(source: Source, role: str, name: str) -> None:
    """In the Cold War, nobody fears "Russia"."""
    if others := other_names(name):
        query = f"SELECT DISTINCT {role} FROM pair_scores WHERE volume IN ? AND {role} IN ? ORDER BY ALL"
        found = [each for (each,) in source.files.execute(query, [[*source.volumes], [name, *others]]).fetchall()]
        if found and name not in found:
            raise FrusError(f"In the years of these documents, {name} goes by another name: {' or '.join(found)}.")


def _closest(source: Source, column: str, name: str) -> list[str]:
    source.require(["attributions"])
    if column == "domain":
        names = f"SELECT unnest({[*DOMAINS]}) AS name"
    elif name in (NONE, UNKNOWN, NON_STATE) or source.files.execute("FROM actors WHERE actor = ?", [name]).fetchall():
        # This spares a look at every volume.
        return [name]
    else:
        names = f"""SELECT actor AS name FROM actors
            UNION SELECT {column} FROM pair_scores UNION SELECT {column} FROM attribution_labels"""
    closest = f"FROM ({names}) ORDER BY jaro_winkler_similarity(lower(name), lower(?)) DESC, name LIMIT 3"
    return [each for (each,) in source.files.execute(closest, [name]).fetchall()]
