"""The country that an office serves."""

import re
from functools import lru_cache

from frus_threats.corpus.actor_names import actor_named, names_in, words_of
from frus_threats.corpus.actors import UNITED_STATES, actors, government_in

# The Provisional Government's envoys stayed at their posts, and did not serve the Soviets.
_UNRECOGNIZED_SOVIETS = range(1918, 1923)
_ABOUT = {"to", "in", "at", "for", "on", "with", "and", "near"}
_SUBJECT = {
    "Affairs",
    "Task",
    "Working",
    "Desk",
    "desk",
    "Country",
    "Theater",
    "Division",
    "Branch",
    "Directorate",
    "Section",
}
_BLOC_AS_SUBJECT = {"Adviser", "Command", "Commander", "Forces", "Political", "Ministerial"}
_EMPLOY_NOBODY = {"West", "Allies", "Arab states", "Communist bloc", "Axis"}
_OWN_BODY = {"Embassy", "Legation", "Ministry", "Foreign", "Government", "Ambassador", "Prime", "President"}
_US_BODY = re.compile(
    r"Department of (?:State|Defense|the)|White House|National Security|Central Intelligence|Joint Chiefs|Bureau of"
    r"|Office of|Officer in Charge|Division of|Senator|Task Force|Working Group|Agency for International"
    r"|Secretary of (?:Defense|the (?:Treasury|Navy|Army|Air Force|Interior))"
    r"|(?<!First )Secretary of State(?! (?:for|at|of) (?:Foreign Affairs|the (?:Presidency|Colonies)|External))"
)
_STATE_DEPARTMENT = re.compile(r"Department of State|Bureau of [\w -]+ Affairs")
_POSTING = re.compile(
    r"\b(?:Command|Embassy|Mission|Delegation|Group|Forces|Army|Desk|(?:Representative|Ambassador) (?:to|at|on))\b"
)
_ACCREDITED = re.compile(
    r"(?:Ambassador|Minister|Resident|Plenipotentiary|Charg\w+|Affaires|Consul) (?:in|at|to|near) "
)
_AMERICAN_POST = re.compile(
    r"(?:Certain|All) |(?:Resident |Acting )?(?:Embass|Consul|Legation|Mission|Delegation|Diplomatic \w+)\w*"
    r"(?: General| Resident)? (?:in|at|to) (?!the United States|Washington)"
)
_ONLY_ABROAD = re.compile(
    r"Prime Minister|Premier|Chancellor|Foreign (?:Ministry|Secretary|Office)|Ministry|Minister (?:of|for)(?!.*Embassy)"
    r"|(?:Foreign|Defen[cs]e|Finance|Interior|War|Vice|Deputy) Minister\b|Council of Ministers|Commissar|Politburo"
    r"|Communist Party|(?:for|of) (?:Foreign|External) Affairs|the Presidency|Majesty|Imperial|Royal|Admiralty"
    r"|Yam[eê]n|Gorogio|Prefect|Viceroy|Taotai|(?:First|Chief) Secretary of State"
    r"|\b(?:King|Queen|Prince|Emperor|Shah|Sultan|Pope|Marshal|Sheikh?|Sir|Lord|Earl|Count|Baron|Marquis|Señor)\b"
    r"|(?:Ambassador|Minister) (?:to|in|at) (?:the United States|Washington)"
    r"|Generalissimo|Secretary.General|General Secretary|^Chairm[ae]n$|^See ",
    re.IGNORECASE,
)


@lru_cache(maxsize=8192)
def named_country(office: str, year: int | None = None) -> str | None:
    """The country that the title says its holder serves: not the one it is posted to, or deals with."""
    if _AMERICAN_POST.match(office):
        return UNITED_STATES
    words, found = words_of(office), []
    is_foreign = not default_country(office) and not _ACCREDITED.search(office)
    us_body = _US_BODY.search(office)
    limit = len(words_of(office[: us_body.start()])) if us_body else len(words)
    for start, name in names_in(words):
        actor = actor_named(name, year, capitals=False)
        after = words[start + len(name) : start + len(name) + 2]
        if not actor or actor in _EMPLOY_NOBODY or (_is_subject(actor, after) and actor != UNITED_STATES):
            continue
        if start == 0 and name == ("Russian",) and year in _UNRECOGNIZED_SOVIETS:
            return "Russia"
        before = [word for word in words[max(start - 2, 0) : start] if word != "the"]
        if start == 0 or (after and after[0] in _OWN_BODY and "near" not in before):
            return government_in(actor, year)
        is_own = start <= limit and _ABOUT.isdisjoint(before[-1:]) and not _is_posting(words[:start])
        if is_own or (is_foreign and actor != UNITED_STATES):
            found.append(government_in(actor, year))
    return found[0] if found else UNITED_STATES if _STATE_DEPARTMENT.search(office) else None


def _is_subject(actor: str, after: list[str]) -> bool:
    """Whether the name says what the office deals with, as in "German Affairs" or "United Nations Adviser"."""
    if after[:1] in (["Foreign"], ["Minister"], ["External"]):
        return False
    return not _SUBJECT.isdisjoint(after) or (
        actors()[actor].kind != "state" and not _BLOC_AS_SUBJECT.isdisjoint(after)
    )


def _is_posting(before: list[str]) -> bool:
    """Whether an American post's location comes next, as in "Commander, Military Assistance Command, Vietnam"."""
    text = " ".join(before)
    if _ACCREDITED.search(text):
        return True
    return not text.endswith((" of", " of the")) and bool(_POSTING.search(text)) and not _ONLY_ABROAD.search(text)


@lru_cache(maxsize=4096)
def default_country(office: str) -> str | None:
    """FRUS gives a nationality only to foreigners, so an office without one is American, if America has it."""
    return None if _ONLY_ABROAD.search(office) and not _US_BODY.search(office) else UNITED_STATES
