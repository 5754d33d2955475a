"""What a search asks for, and the SQL that says the same to frus.duckdb."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial

from frus_threats.errors import FrusError
from frus_threats.search.dates import date_span
from frus_threats.search.query import Query, Term, parse_query, written
from frus_threats.search.words import phrase_sql
from frus_threats.store.query import literal
from frus_threats.tables.attributions import DOMAINS
from frus_threats.tables.corpus import LATEST

MATCHES = ("words", "stems", "phrase")
ORDERS = ("date", "score")
MAX_CHARACTERS = 500
DOCUMENT_ORDER = "d.date, volume, d.ordinal"


@dataclass(frozen=True)
class Criteria:
    construct: str = "threat"
    text: Query | None = None
    collection: str = ""
    first: date | None = None
    last: date | None = None
    sender: Query | None = None
    recipient: Query | None = None
    kind: str = ""
    speaker: Query | None = None
    # Pairs of a column of `voices` or `attributions`, and the value that it must have.
    equal: tuple[tuple[str, str], ...] = ()
    flagged: bool = False
    min_score: float | None = None
    order: str = "date"

    @classmethod
    def parse(cls, fields: Mapping[str, str]) -> Criteria:
        """Reads the fields of the search form. Each may be absent or empty."""
        given = {name: value.strip() for name, value in fields.items() if value.strip()}
        for name, value in given.items():
            if len(value) > MAX_CHARACTERS or "\0" in value:
                raise FrusError(f"The field “{name}” must be text of at most {MAX_CHARACTERS} characters.")
        first = date_span(given["from"])[0] if "from" in given else None
        last = date_span(given["to"])[1] if "to" in given else None
        if first and last and first > last:
            raise FrusError(f"The dates run backwards: {first} is after {last}.")
        _one_of(DOMAINS, given, "domain")
        return cls(
            construct=given.get("construct", cls.construct),
            text=parse_query(given.get("q", ""), _one_of(MATCHES, given, "match")),
            collection=given.get("collection", ""),
            first=first,
            last=last,
            sender=parse_query(given.get("sender", "")),
            recipient=parse_query(given.get("recipient", "")),
            kind=given.get("kind", ""),
            speaker=parse_query(given.get("speaker", "")),
            equal=tuple((name, given[name]) for name in ("side", "perceiver", "source", "domain") if name in given),
            flagged="flagged" in given,
            min_score=_probability(given["min_score"]) if "min_score" in given else None,
            order=_one_of(ORDERS, given, "order"),
        )

    def documents_sql(self) -> str:
        """The row ids of the documents that pass, in whatever collection."""
        return f"SELECT d.rowid FROM documents d{_where(self._document_conditions())}"

    def sql(self) -> str:
        members = f"SELECT volume, document FROM collections WHERE collection = {literal(self.collection)}"
        conditions = [
            *([written(self.text, lambda term: phrase_sql("s.text", term.phrase))] if self.text else []),
            *([f"(d.volume, d.document) IN ({members})"] if self.collection else []),
            *self._document_conditions(),
            *([written(self.speaker, _speaker_sql)] if self.speaker else []),
            *(f"{name} = {literal(value)}" for name, value in self.equal),
            *self._score_conditions(),
        ]
        return (
            "SELECT volume, document, position, d.date, d.kind, d.sender, d.recipient, d.title,\n"
            "       s.text, c.probability, c.predicted, c.model_id, d.url,\n"
            "       speaker, person, side, perceiver, source, domain, s.in_frame, d.date_precision\n"
            "FROM sentences s\n"
            "JOIN documents d USING (volume, document)\n"
            "LEFT JOIN voices USING (volume, document, position)\n"
            "LEFT JOIN attributions USING (volume, document, position)\n"
            f"LEFT JOIN (FROM scores WHERE construct = {literal(self.construct)}) c USING (volume, document, position)"
            f"{_where(conditions)}\n"
            f"ORDER BY {'probability DESC, ' if self.order == 'score' else ''}{DOCUMENT_ORDER}, position"
        )

    def _score_conditions(self) -> list[str]:
        conditions = ["predicted AND in_frame"] if self.flagged else []
        if self.min_score is not None:
            conditions.append(f"probability >= {self.min_score}::FLOAT")
        return conditions

    def _document_conditions(self) -> list[str]:
        conditions = []
        if self.first:
            conditions.append(f"d.date >= DATE '{self.first}'")
        if self.last:
            conditions.append(f"{LATEST} <= DATE '{self.last}'")
        for role, names in (("sender", self.sender), ("recipient", self.recipient)):
            if names:
                conditions.append(written(names, partial(_party_sql, role)))
        if self.kind:
            conditions.append(f"d.kind = {literal(self.kind)}")
        return conditions


def _party_sql(role: str, name: Term) -> str:
    """A name is looked for in the heading, and in the person that "the Secretary of State" was resolved to."""
    return (
        f"({_names(f'd.{role}', name)} OR (d.volume, d.document) IN (\n"
        f"      SELECT volume, document FROM correspondents\n"
        f"      WHERE role = '{role}' AND {phrase_sql('person', name.phrase)}))"
    )


def _speaker_sql(name: Term) -> str:
    return f"({_names('speaker', name)} OR {_names('person', name)})"


def _names(column: str, name: Term) -> str:
    """Never null, so that NOT keeps the rows that have no name."""
    return f"coalesce({phrase_sql(column, name.phrase)}, false)"


def _where(conditions: list[str]) -> str:
    return "\nWHERE " + "\n  AND ".join(conditions) if conditions else ""


def _one_of(choices: tuple[str, ...], given: Mapping[str, str], name: str) -> str:
    choice = given.get(name, choices[0])
    if choice not in choices:
        raise FrusError(f"“{name}” must be {' or '.join(choices)}, not “{choice}”.")
    return choice


def _probability(text: str) -> float:
    if not re.fullmatch(r"[01]?[.,]?[0-9]+", text) or (value := float(text.replace(",", "."))) > 1:
        raise FrusError(f"A score is a number from 0 to 1, not “{text}”.")
    return value
