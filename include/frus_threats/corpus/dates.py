"""The day or month that a dateline or heading prints."""

import datetime
import re
from contextlib import suppress

from frus_threats.corpus.records import Years
from frus_threats.corpus.word_lists import name_table, word_list

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
MONTH = (
    r"(Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_DAY = r"(\d{1,2})(?:st|nd|rd|th|d)?"
_UNTIL = rf"(?:(?: ?[-–—/] ?|,? and |, | to )(?:{MONTH} )?\d{{1,2}}){{0,4}}"
# Not the hour of "July 9, 0900" or "July 9, 1930Z".
_FULL_YEAR = r"(1[6-9]\d\d|20\d\d)(?!\d| ?(?:Z|hours|hrs)\b)"
_MONTH_FIRST = re.compile(rf"\b{MONTH},? ?{_DAY}{_UNTIL} ?[,.]? ?{_FULL_YEAR}", re.IGNORECASE)
_DAY_FIRST = re.compile(
    rf"\b{_DAY}(?:[-–]\d{{1,2}})? (?:day )?(?:of )?{MONTH},? (?:A\. ?D\. )?{_FULL_YEAR}", re.IGNORECASE
)
_WITHOUT_DAY = re.compile(rf"\b{MONTH}(?: ?[-–/] ?{MONTH})?[ ,—–_?]{{1,8}}{_FULL_YEAR}", re.IGNORECASE)
_FOREIGN = re.compile(rf"\b(\d\d?)(?:er|º)? (?:de )?([^\W\d]{{3,10}}),? (?:de )?{_FULL_YEAR}")
_FOREIGN_MONTHS = {
    name: number for number, names in enumerate(name_table("words")["foreign_months"], 1) for name in names.split()
}
_WITHOUT_YEAR = re.compile(rf"\b{MONTH},? {_DAY}\b")
_YEAR = re.compile(r"[12][0-9]{3}")
# Russia and the Balkans gave the day by both calendars, as in "October 16–28, 1864".
_BOTH_CALENDARS = re.compile(r"\d ?[-–—/] ?(?:[A-Za-z.]+ )?(\d\d?)\b")
_LAST_JULIAN_YEAR = 1923
_CORRECTION = re.compile(r" \[(?<=\d \[)\d{1,2}\??\]")
_RECEIPT = re.compile(r"[(\[]? ?\b(?:[Rr]eceived|Rec[’']?d)\b.*")
_SUMMARY = re.compile(rf"(?:[,;]”? {MONTH} \d{{1,2}}{_UNTIL}(?:, \d{{4}})?|\bundated)[.,] (?!\d)")
_LENGTH_IN_PAGES = re.compile(r"\d (?:pp?\.|pages?\b)")
_LOWER_CASE_WORD = re.compile(r"(?<![\w’'-])[a-z]+")
_PLACE_WORDS = word_list("in_datelines")
_NO_PLACE_WORDS = word_list("openers") - _PLACE_WORDS | {"to"}
_ON_A_WEEKDAY = re.compile(r" (?:ON|OF|LAST|NEXT) [A-Z]{3,6}DAY,")
_REFERENCE = re.compile(r"\d, $|^\W?(?:\w[.)] |\d+[.)] |(?:Your|My|Our|See|Re|Ref|Reference|Subject)\b)| to [A-Zt]")
_LONGEST_DATELINE = 200
# A volume may print papers from long before its years, as evidence, and a later study of them.
_YEARS_BEFORE, _YEARS_AFTER = 150, 25


def printed_date(text: str) -> datetime.date | None:
    """The first day in "May 4, 1961", "4 May 1961" or "May 4–6, 1961". Raises ValueError for February 30."""
    if not _has_year(text):
        return None
    text = _plain(text)
    if found := _MONTH_FIRST.search(text):
        month, day, last_month, year = found.groups()
        if (both := _BOTH_CALENDARS.search(found[0])) and int(year) <= _LAST_JULIAN_YEAR:
            gregorian = datetime.date(int(year), month_number(last_month or month), int(both[1]))
            if (gregorian - _first_day(year, month, last_month, int(day))).days == 12 + (gregorian.year >= 1900):
                return gregorian
    elif found := _DAY_FIRST.search(text):
        (day, month, year), last_month = found.groups(), None
    elif (found := _FOREIGN.search(text)) and (number := _FOREIGN_MONTHS.get(found[2].lower())):
        return datetime.date(int(found[3]), number, int(found[1]))
    else:
        return None
    return _first_day(year, month, last_month, int(day))


def printed_month(text: str) -> datetime.date | None:
    """The first of the month in "May 1962" or "July —, 1870"."""
    found = _WITHOUT_DAY.search(_plain(text))
    return _first_day(found[3], found[1], found[2], 1) if found else None


def day_nearest(text: str, near: datetime.date) -> datetime.date | None:
    """The day in "Vienna, November 14", in the year that brings it nearest to `near`."""
    days = []
    if found := _WITHOUT_YEAR.search(_plain(text)):
        for year in range(near.year - 1, near.year + 2):
            with suppress(ValueError):
                days.append(datetime.date(year, month_number(found[1]), int(found[2])))
    return min(days, key=lambda day: abs(day - near), default=None)


def is_possible(day: datetime.date, years: Years) -> bool:
    """Whether a volume of these years could hold a paper of this day."""
    first, last = years
    return (first - _YEARS_BEFORE if first else 1600) <= day.year <= (last + _YEARS_AFTER if last else 2099)


def dateline_place(text: str) -> str | None:
    """The place, which may be empty, in a line that gives only place and date. None for any other line."""
    if len(text) > _LONGEST_DATELINE or text.endswith((":", ";")) or not _has_year(text):
        return None
    text = _plain(without_receipt(text))
    date = _MONTH_FIRST.search(text) or _DAY_FIRST.search(text)
    if not date:
        return None
    before, after = text[: date.start()], text[date.end() :]
    set_off = before.rstrip(' (“‘"').endswith((",", ".", "the", "corresponding to")) or not any(
        map(str.isalpha, before)
    )
    if not set_off or _REFERENCE.search(before):
        return None
    return None if _is_prose(f"{before} {after}") else before.strip(' ,.(“‘"')


def _is_prose(text: str) -> bool:
    """Capitals hide which words are names, so there it takes a full stop, and a word that no name has."""
    if text.isupper() and text.endswith("."):
        return not _NO_PLACE_WORDS.isdisjoint(text.lower().split()) or bool(_ON_A_WEEKDAY.search(text))
    return not _PLACE_WORDS.issuperset(_LOWER_CASE_WORD.findall(text))


def without_receipt(dateline: str) -> str:
    """A dateline may go on to say when the paper arrived."""
    return _RECEIPT.sub("", dateline) if "ec" in dateline else dateline


def without_summary(title: str) -> str:
    """A microfiche supplement's heading goes on to summarise the paper, and may name other days."""
    found = " p" in title and _LENGTH_IN_PAGES.search(title) and _SUMMARY.search(title)
    return title[: found.end()] if found else title


def month_number(name: str) -> int:
    return _MONTHS.index(name[:3].casefold()) + 1


def _has_year(text: str) -> bool:
    return ("1" in text or "2" in text) and bool(_YEAR.search(text))


def _plain(text: str) -> str:
    return _CORRECTION.sub("", text).replace("[", "").replace("]", "") if "[" in text or "]" in text else text


def _first_day(year: str, month: str, last_month: str | None, day: int) -> datetime.date:
    """In "December 30–January 2, 1962" the year is that of the last month."""
    first, last = month_number(month), month_number(last_month or month)
    return datetime.date(int(year) - (last < first), first, day)
