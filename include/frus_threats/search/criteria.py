"""What a search asks for, and the SQL that says the same to frus.duckdb."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from frus_threats.corpus.stems import stem_texts
from frus_threats.errors import FrusError
from frus_threats.search.dates import date_span
from frus_threats.search.words import phrase_sql, words
from frus_threats.store.query import literal

MATCHES = ("words", "stems", "phrase")
ORDERS = ("date", "score")
DOMAINS = ("nuclear", "military", "subversion", "economic", "political")
MAX_CHARACTERS = 500
DOCUMENT_ORDER = "d.date, volume, d.ordinal"


@dataclass(frozen=True)
class Criteria:
    construct: str = "threat"
    phrases: tuple[tuple[str, ...], ...] = ()
    stems: tuple[str, ...] = ()
    collection: str = ""
    first: date | None = None
    last: date | None = None
    sender: tuple[str, ...] = ()
    recipient: tuple[str, ...] = ()
    kind: str = ""
    speaker: tuple[str, ...] = ()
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
        phrases, stems = _terms(given.get("q", ""), _one_of(MATCHES, given, "match"))
        first = date_span(given["from"])[0] if "from" in given else None
        last = date_span(given["to"])[1] if "to" in given else None
        if first and last and first > last:
            raise FrusError(f"The dates run backwards: {first} is after {last}.")
        _one_of(DOMAINS, given, "domain")
        return cls(
            construct=given.get("construct", cls.construct),
            phrases=phrases,
            stems=stems,
            collection=given.get("collection", ""),
            first=first,
            last=last,
            sender=_some_words(given.get("sender", "")),
            recipient=_some_words(given.get("recipient", "")),
            kind=given.get("kind", ""),
            speaker=_some_words(given.get("speaker", "")),
            equal=tuple((name, given[name]) for name in ("side", "perceiver", "source", "domain") if name in given),
            flagged="flagged" in given,
            min_score=_probability(given["min_score"]) if "min_score" in given else None,
            order=_one_of(ORDERS, given, "order"),
        )

    def documents_sql(self, columns: str) -> str:
        """The documents that pass, in the order of a search by date."""
        return f"SELECT {columns} FROM documents d{_where(self._document_conditions())} ORDER BY {DOCUMENT_ORDER}"

    def sql(self) -> str:
        conditions = [
            *(phrase_sql("s.text", phrase) for phrase in self.phrases),
            *(f"list_contains(s.stems, {literal(stem)})" for stem in self.stems),
            *self._document_conditions(),
            *(phrase_sql("concat_ws(' ', speaker, person)", [word]) for word in self.speaker),
            *(f"{name} = {literal(value)}" for name, value in self.equal),
            *self._score_conditions(),
        ]
        return (
            "SELECT volume, document, position, d.date, d.kind, d.sender, d.recipient, d.title,\n"
            "       s.text, c.probability, c.predicted, c.model_id, d.url,\n"
            "       speaker, person, side, perceiver, source, domain\n"
            "FROM sentences s\n"
            "JOIN documents d USING (volume, document)\n"
            "LEFT JOIN voices USING (volume, document, position)\n"
            "LEFT JOIN attributions USING (volume, document, position)\n"
            f"LEFT JOIN (FROM scores WHERE construct = {literal(self.construct)}) c USING (volume, document, position)"
            f"{_where(conditions)}\n"
            f"{self.order_sql(f'{DOCUMENT_ORDER}, position')}"
        )

    @property
    def uses_scores(self) -> bool:
        return self.order == "score" or bool(self._score_conditions())

    def scores_sql(self, table: str) -> str:
        """The rows that pass, of a table with `probability`, `predicted` and `in_frame`."""
        return f"FROM {table}{_where(self._score_conditions())}"

    def order_sql(self, by_date: str) -> str:
        return f"ORDER BY {'probability DESC, ' if self.order == 'score' else ''}{by_date}"

    def _score_conditions(self) -> list[str]:
        conditions = ["predicted AND in_frame"] if self.flagged else []
        if self.min_score is not None:
            conditions.append(f"probability >= {self.min_score}::FLOAT")
        return conditions

    def _document_conditions(self) -> list[str]:
        conditions = []
        if self.collection:
            members = f"SELECT volume, document FROM collections WHERE collection = {literal(self.collection)}"
            conditions.append(f"(d.volume, d.document) IN ({members})")
        if self.first:
            conditions.append(f"d.date >= DATE '{self.first}'")
        if self.last:
            conditions.append(f"d.date <= DATE '{self.last}'")
        for role, names in (("sender", self.sender), ("recipient", self.recipient)):
            conditions += [_party_sql(role, name) for name in names]
        if self.kind:
            conditions.append(f"d.kind = {literal(self.kind)}")
        return conditions


def _party_sql(role: str, name: str) -> str:
    """A name is looked for in the heading, and in the person that "the Secretary of State" was resolved to."""
    return (
        f"(contains(strip_accents(lower(d.{role})), {literal(name)}) OR (d.volume, d.document) IN (\n"
        f"      SELECT volume, document FROM correspondents\n"
        f"      WHERE role = '{role}' AND contains(strip_accents(lower(person)), {literal(name)})))"
    )


def _where(conditions: list[str]) -> str:
    return "\nWHERE " + "\n  AND ".join(conditions) if conditions else ""


def _terms(query: str, match: str) -> tuple[tuple[tuple[str, ...], ...], tuple[str, ...]]:
    """Phrases and stems. What stands in double quotes is a phrase, and so is "U.S." or "cease-fire"."""
    if not _some_words(query):
        return (), ()
    if match == "phrase":
        return (tuple(words(query)),), ()
    pieces = re.split('["“”]', query)
    phrases, loose = pieces[1::2], " ".join(pieces[::2]).split()
    # Stop words and numbers have no stem, and are matched as they stand.
    stems = stem_texts(loose).to_pylist() if match == "stems" and loose else [[] for _ in loose]
    phrases += [token for token, found in zip(loose, stems, strict=True) if not found]
    return (
        tuple(dict.fromkeys(tuple(words(phrase)) for phrase in phrases if words(phrase))),
        tuple(dict.fromkeys(stem for found in stems for stem in found)),
    )


def _some_words(text: str) -> tuple[str, ...]:
    if text and not words(text):
        raise FrusError(f"“{text}” has no letters or digits to search for.")
    return tuple(words(text))


def _one_of(choices: tuple[str, ...], given: Mapping[str, str], name: str) -> str:
    choice = given.get(name, choices[0])
    if choice not in choices:
        raise FrusError(f"“{name}” must be {' or '.join(choices)}, not “{choice}”.")
    return choice


def _probability(text: str) -> float:
    if not re.fullmatch(r"[01]?[.,]?[0-9]+", text) or (value := float(text.replace(",", "."))) > 1:
        raise FrusError(f"A score is a number from 0 to 1, not “{text}”.")
    return value
