"""What an older letter says of its writer and reader outside its heading: letterhead, signature and address."""

import re
from functools import lru_cache
from typing import NamedTuple

from frus_threats.corpus.actors import UNITED_STATES
from frus_threats.corpus.nationality import named_country
from frus_threats.corpus.offices import seniority
from frus_threats.corpus.records import Document

MINISTER, FOREIGN_MINISTER = "Minister or Chargé", "Foreign Minister"

_LONGEST_LINE = 160
_AT_EITHER_END = 8
# Who writes under each letterhead, and whether that is an American where no country is named.
_WRITERS = {
    r"(?:department of state|state department)(?! for| of foreign)": ("Acting Secretary of State", True),
    r"legation": (MINISTER, False),
    r"embassy": ("Ambassador or Chargé", False),
    r"mission of the united states": (MINISTER, True),
    r"consul": ("Consul", True),
    r"agency": ("Diplomatic Agent", True),
    r"foreign (?:office|affairs|relations)|yam[eê]n|exterior|affaires étrangères": (FOREIGN_MINISTER, False),
    r"admiralty": ("Secretary to the British Admiralty", False),
    r"downing street|colonial office": ("British Secretary of State for the Colonies", False),
    r"navy department|department of the navy": ("Secretary of the Navy", True),
    r"war department|department of war": ("Secretary of War", True),
    r"treasury department|department of the treasury": ("Secretary of the Treasury", True),
    r"department of justice|attorney.general": ("Attorney General", True),
    r"department of the interior|interior department": ("Secretary of the Interior", True),
    r"department of agriculture": ("Secretary of Agriculture", True),
    r"post.office department": ("Postmaster General", True),
    r"u\. ?s\. ?s\.|flag.?ship|(?:united states|u\. ?s\.) (?:steamer|ship)": ("Naval officer", True),
    r"headquarters": ("Army officer", True),
}
_LETTERHEAD = re.compile("|".join(f"({pattern})" for pattern in _WRITERS))
_DATE_ONWARDS = re.compile(r"\d.*")
_FLOURISH = re.compile(r"(?:[ ,.]|\b(?:Esq|esq|Jr|etc)\b|&c)*")
_SIGNED = re.compile(r"[A-Z][\w'’.-]*(?: [\w'’.-]+){0,4}?(?=\.?(?:,|$))")
_ADDRESSED = re.compile(
    r"(?:His Excellency|Their Excellencies|(?:The )?(?:Right )?Hon(?:\.|orable)) ([^,&]+)|([^,&]+?),? Esq\b"
)
_THIRD_PERSON = re.compile(r"(\w+ \w+, [^,]+), (?:herewith|has the honor|makes a)")  # "Prince Li, minister, herewith"
_AMERICAN_TOWN = re.compile(r"Washington|New York|Newport|Bar Harbor|\b(?:Mass|Conn|Me|Md|Va|Pa|R\. ?I|N\. ?[YJH])\.")
_NUMBERED = re.compile(r"No\. ?\d+\.?\]")
_BETWEEN_GOVERNMENTS = re.compile(r"\bAccept\b|\bto accept,|\bconsideration[.,]?$|\bavail myself|\bthe assurances? of")


class Post(NamedTuple):
    """A title, with the letterhead that it stands under."""

    office: str
    country: str | None
    letterhead: str | None = None


def writers_post(document: Document, name: str, year: int | None) -> Post | None:
    """The title under the signature, else that of whoever writes under this letterhead."""
    lines = _lines(document)
    usual = _usual_writer(_dateline(document, lines), year)
    if not (title := _title_after(name, [line for line in lines if not _ADDRESSED.match(line[1])])):
        return usual
    return Post(title, named_country(title, year) or (usual and usual.country), usual and usual.letterhead)


def letterhead(document: Document) -> str | None:
    """The body in whose name an unsigned paper is dated, as a heading would give it: "the British Embassy"."""
    usual = _usual_writer(_dateline(document, _lines(document)), None)
    return usual and f"the {usual.letterhead}"


def readers_post(document: Document, name: str, year: int | None) -> Post | None:
    """The title in the addressee's line."""
    title = _title_after(name, _lines(document)[::-1])
    return Post(title, named_country(title, year)) if title else None


def is_between_governments(document: Document) -> bool:
    """Whether it closes as a diplomatic note does ("Accept, sir, …"), and an instruction never does."""
    return any(_BETWEEN_GOVERNMENTS.search(text[-_LONGEST_LINE:]) for _, text in _lines(document)[-4:])


def opening_line(document: Document) -> str:
    """The first line, if it is short enough to be a title that the markup missed."""
    return next((text for _, text in _lines(document)[:1] if len(text) <= _LONGEST_LINE), "")


def is_from_america(document: Document) -> bool:
    """Whether it is dated at an American town, such as one where the legations spent the summer."""
    return bool(_AMERICAN_TOWN.search(_dateline(document, _lines(document))))


def is_numbered(document: Document) -> bool:
    """Whether it belongs to a post's numbered series of instructions or despatches."""
    return any(_NUMBERED.match(text) for _, text in _lines(document)[:3])


def signer_and_addressee(document: Document) -> tuple[str | None, str | None]:
    """The names at the foot of a letter that has no heading."""
    lines = [(role, text) for role, text in _lines(document)[-4:] if len(text) <= _LONGEST_LINE]
    addressees = [found[1] or found[2] for _, text in lines if (found := _ADDRESSED.match(text))]
    signed = (_SIGNED.match(text) for role, text in lines if role == "signature" and not _ADDRESSED.match(text))
    signers = [_as_name(found[0]) for found in signed if found and found[0].split()[-1][0].isupper()]
    signers += [found[1] for _, text in _lines(document)[:3] if (found := _THIRD_PERSON.match(text))]
    return next(iter(signers), None), _as_name(addressees[-1]) if addressees else None


def _as_name(printed: str) -> str:
    return (printed.title() if printed.isupper() else printed).strip(". ")


def _lines(document: Document) -> list[tuple[str, str]]:
    """The paragraphs at either end of the main text, without the heading and notes."""
    own = [one for one in document.paragraphs if not one.attachment and one.role != "footnote"]
    del own[_AT_EITHER_END:-_AT_EITHER_END]
    lines: list[tuple[str, str]] = []
    for one in own[bool(own) and own[0].role == "heading" :]:
        if lines and one.role == lines[-1][0] == "signature" and _is_title_line(lines[-1][1], one.text):
            lines[-1] = (one.role, f"{lines[-1][1].rstrip(',')}, {one.text.lstrip(', ')}")
        else:
            lines.append((one.role, one.text))
    return lines


def _is_title_line(above: str, line: str) -> bool:
    """Whether a signature's title has a line to itself, as under "JANE ROE,"."""
    return (above.endswith(",") or line.startswith(",")) and bool(
        seniority(line[:_LONGEST_LINE].lstrip(", ").partition(",")[0])
    )


def _dateline(document: Document, lines: list[tuple[str, str]]) -> str:
    dateline = next((text for role, text in lines if role == "dateline"), document.header.place or "")
    return _DATE_ONWARDS.sub("", dateline[:_LONGEST_LINE])


def _title_after(name: str, lines: list[tuple[str, str]]) -> str | None:
    """The title in a line such as "Hon. Jane Roe, Esq., United States Consul"."""
    surname = name.rpartition(" ")[2].lower()
    for _, text in lines:
        if len(text) <= _LONGEST_LINE and 0 <= (start := text.lower().find(surname)) < 50:
            rest = text[start + len(surname) :]
            title = rest[_FLOURISH.match(rest).end() :].rstrip(". ")  # type: ignore[union-attr]
            if seniority(title := title.partition(",")[0]) and (title[:1].isupper() or rest.startswith(",")):
                return title
    return None


@lru_cache(maxsize=4096)
def _usual_writer(letterhead: str, year: int | None) -> Post | None:
    if not (found := _LETTERHEAD.search(letterhead.lower())) or not found.lastindex:
        return None
    office, is_american = list(_WRITERS.values())[found.lastindex - 1]
    body = next(part for part in letterhead.split(",") if _LETTERHEAD.search(part.lower()) or "," not in letterhead)
    if office.endswith("Chargé") and "Washington" not in letterhead and not named_country(body, year):
        is_american = True
    return Post(
        office,
        named_country(body.strip(), year) or named_country(office) or (UNITED_STATES if is_american else None),
        body.strip(),
    )
