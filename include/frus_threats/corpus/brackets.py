"""Whose words stand in a square bracket or a footnote: the editors', or the author's own."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from frus_threats.corpus.editors import has_word, is_bracket
from frus_threats.corpus.records import FRAME_VERSION, OWN_WORDS, Paragraph

_BRACKET = re.compile(r"[\[\]]")
_OMISSION = re.compile(r"\[ ?(?:Here follow|There follow|Omitted here|Here is omitted)", re.IGNORECASE)
# The same, where the typist lost the opening bracket.
_BARE_OPENINGS = ("Omitted here", "Here follow")
_BARE_OMISSION = re.compile(r"Omitted here |Here follow(?:s? (?:\w+ ){0,3}discussion o[fn] |[^\[]*\]$)")
_EDITORS_FORM = re.compile(
    r"here follow|omitted|declassified|illegible|unintelligible|garble|the original|not (?:printed|found|attached)"
    r"|^\W*(?:tab|(?:sub)?[ei]nclosure|attachment|annex|appendix|translation|extract|received)\b",
    re.IGNORECASE,
)
_IN_THE_SOURCE = r"\b(?:in|on|from) (?:the )?(?:source|original|file copy)"
_AUTHORS_FOOTNOTE = re.compile(rf"\[(?:\w+ )?[Ff]oot ?notes?\b[^.\[\]]{{0,40}}{_IN_THE_SOURCE}")
_AUTHORS_BRACKETS = re.compile(rf"\b[Bb]rackets\b[^.]{{0,120}}{_IN_THE_SOURCE}")
_THROUGHOUT = re.compile(
    r"\b(?:[Aa]ll|following|subsequent|other|remaining) (?:\w+ ){0,2}brackets|[Bb]rackets throughout"
)
_CREDITED = (*OWN_WORDS, "footnote")
_DRAFT_CLAUSE = re.compile(r"\W?\[\(?(?:\d{1,2}|[a-z])[.)] [A-Z]")


def credited(paragraphs: list[Paragraph], source_note: str | None) -> list[Paragraph]:
    """The paragraphs, with the editors' words apart from the author's."""
    doubtful = [at for at, each in enumerate(paragraphs) if "[" in each.text or each.text.startswith(_BARE_OPENINGS)]
    if not doubtful:
        return paragraphs
    paragraphs = _omissions_apart(paragraphs, doubtful)
    throughout = any(
        _AUTHORS_BRACKETS.search(note.text) and (note.text == source_note or _THROUGHOUT.search(note.text))
        for note in paragraphs
        if note.role == "footnote" and "rackets" in note.text
    )
    result = []
    for at, paragraph in enumerate(paragraphs):
        if "[" not in paragraph.text or paragraph.role not in _CREDITED:
            result.append(paragraph)
        elif paragraph.role == "footnote":
            result += _footnote_parts(paragraph)
        else:
            notes = (note.text for note in _notes_after(paragraphs, at))
            own = throughout or any(_AUTHORS_BRACKETS.search(note) or _AUTHORS_FOOTNOTE.search(note) for note in notes)
            result.append(_with_brackets(paragraph, own or bool(_DRAFT_CLAUSE.match(paragraph.text))))
    return result


def _with_brackets(paragraph: Paragraph, own: bool) -> Paragraph:
    text = paragraph.text
    if is_bracket(text):
        if own and not has_editors_form(text):
            return replace(paragraph, own_brackets=True, frame_since=FRAME_VERSION)
        return replace(paragraph, role="bracket")
    if own:
        return replace(paragraph, own_brackets=True)
    # Each paragraph of a long bracket opens it again, and only the last closes it.
    return replace(paragraph, role="bracket") if text[0] == "[" and "]" not in text else paragraph


def has_editors_form(text: str) -> bool:
    """Whether a bracket says what only editors say, whatever a footnote claims for the brackets around it."""
    return bool(_EDITORS_FORM.search(text))


def _footnote_parts(note: Paragraph) -> list[Paragraph]:
    """In "Navy dissents. [Footnote in the source text.]" the words before the bracket are the author's."""
    mark = _AUTHORS_FOOTNOTE.search(note.text)
    if not mark or not (own := note.text[: mark.start()].rstrip()):
        return [note]
    return [
        replace(note, text=own, role="author_footnote", frame_since=FRAME_VERSION),
        replace(note, text=note.text[mark.start() :]),
    ]


def _notes_after(paragraphs: list[Paragraph], at: int) -> list[Paragraph]:
    following = (paragraphs[later] for later in range(at + 1, len(paragraphs)))
    return list(takewhile(lambda note: note.role == "footnote", following))


def _omissions_apart(paragraphs: list[Paragraph], doubtful: list[int]) -> list[Paragraph]:
    """Makes a paragraph of each "[Here follows …]", and keeps each footnote after the part that cites it."""
    result: list[Paragraph] = []
    done = 0
    for at in doubtful:
        paragraph = paragraphs[at]
        if paragraph.role in OWN_WORDS and (omissions := list(_omissions(text := paragraph.text))):
            result += paragraphs[done:at]
            notes = _notes_after(paragraphs, at)
            done = at + 1 + len(notes)
            notes.reverse()
            for start, end, omitted in _pieces(text, omissions):
                piece = text[start:end].strip()
                result.append(replace(paragraph, text=piece, role="bracket" if omitted else paragraph.role))
                while notes and (end == len(text) or (notes[-1].offset or 0) <= end):
                    note, skipped = notes.pop(), start + (text[start] == " ")
                    offset = note.offset and min(max(note.offset - skipped, 0), len(piece))
                    result.append(replace(note, offset=offset))
    return result + paragraphs[done:] if result else paragraphs


def _omissions(text: str) -> Iterator[tuple[int, int]]:
    """Where each note of an omission starts and ends. One whose closing bracket was lost runs to the end."""
    if _BARE_OMISSION.match(text):
        yield 0, len(text)
        return
    end = 0
    while opening := _OMISSION.search(text, end):
        depth, end = 0, len(text)
        for bracket in _BRACKET.finditer(text, opening.start()):
            depth += 1 if bracket[0] == "[" else -1
            if depth == 0:
                end = bracket.end()
                break
        yield opening.start(), end


def _pieces(text: str, omissions: list[tuple[int, int]]) -> Iterator[tuple[int, int, bool]]:
    """Cuts the whole text at the omissions. A list marker or a stop beside one stays with it."""
    done = 0
    following = [*(start for start, _ in omissions[1:]), len(text)]
    for (start, end), next_start in zip(omissions, following, strict=True):
        if has_word(text, done, start):
            yield done, start, False
            done = start
        end = end if has_word(text, end, next_start) else next_start
        yield done, end, True
        done = end
    if done < len(text):
        yield done, len(text), False
