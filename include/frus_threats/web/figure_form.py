"""The figure page's form, as the choices of `frus-threats figure`."""

import re
import shlex
from dataclasses import replace

from fastapi.datastructures import QueryParams

from frus_threats.errors import FrusError
from frus_threats.questions.columns import own_column
from frus_threats.report.figures.choices import Choices
from frus_threats.store.query import literal, quoted
from frus_threats.web.charts import scope_of
from frus_threats.web.page_context import PageContext

VIEWS = {"series": "Over time", "groups": "Groups side by side", "fears": "Who fears whom"}
# The command takes any SQL. A page takes these names alone, since SQL could read the server's files.
GROUPINGS = {
    "agency": "Speaker's agency",
    "seniority": "Speaker's seniority",
    "side": "Speaker's side",
    "kind": "Kind of document",
    "perceiver": "Perceiver",
    "source": "Source",
    "domain": "Domain",
    "volume": "Volume",
}
OWN_COLUMNS = """
    SELECT DISTINCT name, name IN (SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category != 'unreserved')
        OR NOT regexp_full_match(name, '[a-z_][a-z0-9_]*') AS needs_quotes
    FROM document_columns SEMI JOIN (FROM collections WHERE collection = ?) USING (volume, document) ORDER BY name
"""
PAIR_MARK = " fears "
OPTIONS = {
    **{"collection": "collection", "constructs": "construct", "who_fears_whom": "who-fears-whom"},
    **{"perceiver": "perceiver", "source": "source", "pairs": "pair", "where": "where", "by": "by", "groups": "group"},
    **{"compare": "compare", "against": "against", "grain": "grain", "start": "from", "end": "to", "events": "event"},
    **{"timelines": "timeline", "regimes": "regimes"},
}
FIELDS = {
    **{"perceiver": "Who fears", "source": "Who is feared", "from": "From", "to": "To", "grain": "Periods"},
    **{"by": "Groups", "event": "Event", "compare": "Compare", "against": "Compare with"},
}


def groupings(context: PageContext, collection: str) -> dict[str, str]:
    """The label of each --by that the page offers, the columns of a user's own documents first."""
    snapshot = context.snapshot
    own = {
        (quoted if row["needs_quotes"] else str)(own_column(row["name"])): f"Your column {row['name']}"
        for row in snapshot.remember(("columns", collection), lambda: snapshot.rows(OWN_COLUMNS, [collection]))
    }
    return own | GROUPINGS


def read_choices(context: PageContext, form: QueryParams, collection: str) -> Choices:
    """Fields that the chosen view has no use for are passed over, as the page hides them."""

    def one(name: str) -> str | None:
        return form.get(name, "").strip() or None

    view, by = one("view") or "series", one("by")
    if view not in VIEWS or (by and by not in groupings(context, collection)):
        raise FrusError(f"There is no view or grouping named “{by if view in VIEWS else view}”.")
    choices = Choices().with_options(collection=collection, start=one("from"), end=one("to"))
    if view != "groups":
        events = tuple(line for line in form.get("events", "").splitlines() if line.strip())
        choices = replace(choices, grain=one("grain"), events=events, timelines=tuple(form.getlist("timeline")))
    if view == "fears":
        return choices.with_options(who_fears_whom=True, perceiver=one("perceiver"), source=one("source"))
    pairs = tuple(tuple(pair.split(PAIR_MARK)) for pair in form.getlist("pair"))
    if view == "series" and by:
        choices = replace(choices, grain=scope_of(context, choices).grain)
    by = by or ("agency" if view == "groups" else None)
    return choices.with_options(
        constructs=(context.construct(one("construct") or "threat"),),
        pairs=pairs,
        perceiver=None if pairs else one("perceiver"),
        source=None if pairs else one("source"),
        where=(f"side = {literal(one('side'))}",) if one("side") else (),
        by=(by,) if by else (),
        groups=tuple(form.getlist("group")) if by else (),
        compare="compare" in form,
        against=one("against") if by and "compare" in form else None,
        regimes="regimes" in form and view == "series",
    )


def in_the_forms_words(message: str) -> str:
    """A figure's errors name the command's options."""
    return re.sub(rf"--({'|'.join(FIELDS)})\b", lambda option: f"“{FIELDS[option[1]]}”", message)


def command(choices: Choices) -> str:
    """What draws the same figure in a shell."""
    words = ["frus-threats", "figure", "figure.pdf"]
    chosen, defaults = (vars(each.question) | vars(each) for each in (choices, Choices()))
    for name, option in OPTIONS.items():
        if (given := chosen[name]) != defaults[name]:
            for value in given if isinstance(given, tuple) else [given]:
                words += [f"--{option}", *(() if value is True else value if isinstance(value, tuple) else [value])]
    return shlex.join(words)
