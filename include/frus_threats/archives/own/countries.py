"""The actor that a cell under `country` names: by one of our names, or by its ISO 3166 code or name."""

from functools import cache
from unicodedata import normalize

import pycountry

from frus_threats.corpus.actor_names import Words, actor_named, senses, words_of
from frus_threats.corpus.actors import ccode

# Their ISO names would be taken for other states, or for none.
BY_CODE = {"COG": "Congo-Brazzaville", "COD": "Congo"}


@cache
def country_named(written: str, year: int | None) -> str | None:
    """Its name in `actors`. A code comes first, since GRC and SVN mean other states in the cables."""
    is_code = written.isalpha() and len(written) <= 3
    names = [*_iso_names(written), written] if is_code else [written, *_iso_names(written)]
    found = [actor for name in names if (words := _names().get(_letters(name))) and (actor := actor_named(words, year))]
    # CHN is the People's Republic once there is one. A bare "China" is left as vague as it is.
    return next((actor for actor in found if is_code and ccode(actor, year)), found[0] if found else None)


def _iso_names(written: str) -> list[str]:
    # A number is likelier to be a code of the Correlates of War.
    if written.isdecimal():
        return []
    try:
        # The United Nations writes "Iran (Islamic Republic of)".
        country = pycountry.countries.lookup(written.replace(" (", ", ").removesuffix(")"))
    except LookupError:
        return []
    if country.alpha_3 in BY_CODE:
        return [BY_CODE[country.alpha_3]]
    names = [getattr(country, kind, "") for kind in ("common_name", "name", "official_name")]
    return [*filter(None, names), country.name.partition(",")[0]]


@cache
def _names() -> dict[str, Words]:
    return {_letters("".join(name)): name for name in senses()}


def _letters(name: str) -> str:
    """So that "U.S.", "the united states", "FRANCE." and "Cote d'Ivoire" are found."""
    words = words_of(normalize("NFKC", name))
    joined = "".join(words[words[:1] in (["the"], ["The"]) :])
    return "".join(filter(str.isalpha, normalize("NFD", joined))).casefold()
