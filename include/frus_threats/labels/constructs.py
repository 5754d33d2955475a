"""What can be labelled: the built-in constructs, and users' own."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from frus_threats.corpus.stems import stem_texts
from frus_threats.errors import FrusError
from frus_threats.labels.journal import open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.settings import INCLUDE
from frus_threats.store import Store, digest

BUILT_IN_WORDS = {
    "threat": ("threat", "danger", "fear", "pressure", "aggression"),
    "danger": ("war", "attack", "invasion", "blockade"),
    "issued": ("warn", "retaliate", "consequences", "ultimatum"),
}
# A name becomes a column of a sheet, a Stata variable, and part of file names and addresses.
NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
SHEET_COLUMNS = frozenset(
    {"volume", "document", "fingerprint", "position", "text", "sentence", "label", "value", "construct", "degree"}
    | {"coder", "coder_kind", "sample", "stratum", "inclusion_probability", "draw", "order", "given_at", "notice"}
    | {"model_id", "codebook_version", "exported_as"}
)
CODEBOOK_VERSION = re.compile(r"cb-[0-9a-f]{10}")
MAX_CODEBOOK_CHARACTERS = 100_000
MAX_WORDS = 100
MAX_WORD_CHARACTERS = 200


@dataclass(frozen=True)
class Construct:
    name: str
    codebook: str
    words: tuple[str, ...]
    built_in: bool

    @property
    def codebook_version(self) -> str:
        """The same in every home for the same text. The letters keep a spreadsheet from taking it for a number."""
        return f"cb-{digest(self.codebook.split())[:10]}"


def constructs(store: Store) -> list[Construct]:
    """The built-in constructs, then users' own by name."""
    codebook = (INCLUDE / "labels" / "codebook.md").read_text(encoding="utf-8")
    with open_journal(store) as journal:
        own = journal.execute("SELECT max(id), name, codebook, words FROM constructs GROUP BY name ORDER BY name")
        return [
            *(Construct(name, codebook, words, True) for name, words in BUILT_IN_WORDS.items()),
            *(Construct(row["name"], row["codebook"], tuple(json.loads(row["words"])), False) for row in own),
        ]


def construct_names(store: Store) -> list[str]:
    return [construct.name for construct in constructs(store)]


def get_construct(store: Store, name: str) -> Construct:
    known = {construct.name: construct for construct in constructs(store)}
    if name not in known:
        raise FrusError(f"There is no construct {name!r}. There are: {', '.join(known)}.")
    return known[name]


def record_codebook(journal: Journal, construct: Construct) -> str:
    """Keeps the text that answers are given under, which for a built-in construct may change with a release."""
    journal.execute("INSERT OR IGNORE INTO codebooks VALUES (?, ?)", [construct.codebook_version, construct.codebook])
    return construct.codebook_version


def plain_name(name: str) -> str:
    """A name as it is stored: "Alliance cohesion" is alliance_cohesion."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def save_construct(
    store: Store, name: str, codebook: str, words: Iterable[str], author: str, *, replace: bool = False
) -> Construct:
    """Adds a construct or, with `replace`, revises its codebook and words. Earlier versions stay in the journal."""
    construct = Construct(checked_name(name), _checked_codebook(codebook), _checked_words(words), False)
    with open_journal(store, write=True) as journal:
        if not replace and journal.execute("SELECT 1 FROM constructs WHERE name = ?", [construct.name]).fetchone():
            raise FrusError(f"There is already a construct {construct.name!r}. Edit it, or choose another name.")
        journal.execute(
            "INSERT INTO constructs (author, name, codebook, words) VALUES (?, ?, ?, ?)",
            [author, construct.name, construct.codebook, json.dumps(construct.words)],
        )
        record_codebook(journal, construct)
    return construct


def checked_name(name: str) -> str:
    plain = plain_name(name)
    if not NAME.fullmatch(plain):
        raise FrusError(
            f"{name[:80]!r} cannot name a construct. Start with a letter, and use up to 32 of the letters a to z, "
            "digits, spaces and underscores."
        )
    if plain in BUILT_IN_WORDS:
        raise FrusError(f"{plain!r} is built in, and cannot be changed. Choose another name.")
    if plain in SHEET_COLUMNS:
        raise FrusError(f"{plain!r} names a column of the label sheets. Choose another name.")
    return plain


def _checked_codebook(codebook: str) -> str:
    if not codebook.strip():
        raise FrusError("A construct needs a codebook: say what counts, and what does not.")
    if len(codebook) > MAX_CODEBOOK_CHARACTERS:
        raise FrusError(f"A codebook may have {MAX_CODEBOOK_CHARACTERS:,} characters, and this has {len(codebook):,}.")
    return codebook.strip()


def _checked_words(words: Iterable[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(word.strip() for word in words if word.strip()))
    if len(distinct) > MAX_WORDS or any(len(word) > MAX_WORD_CHARACTERS for word in distinct):
        raise FrusError(f"Give at most {MAX_WORDS} search words or phrases, of {MAX_WORD_CHARACTERS} characters each.")
    for word, stems in zip(distinct, stem_texts(distinct).to_pylist(), strict=True):
        if not stems:
            raise FrusError(f"{word!r} cannot be searched for: it is too common a word, or no word. Leave it out.")
    return distinct
