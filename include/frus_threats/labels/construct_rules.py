"""What a construct's name, codebook and search words may be."""

import re
from collections.abc import Iterable

from frus_threats.corpus.stems import stem_texts
from frus_threats.errors import FrusError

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
    | {"model_id", "codebook_version", "exported_as", "superseded", "sentences"}
)
MAX_CODEBOOK_CHARACTERS = 100_000
MAX_WORDS = 100
MAX_WORD_CHARACTERS = 200


def plain_name(name: str) -> str:
    """A name as it is stored: "Alliance cohesion" is alliance_cohesion."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def split_words(words: str) -> list[str]:
    return re.split("[,;\n]", words)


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
        raise FrusError(f"{plain!r} names a column of the label sheets or of `score`. Choose another name.")
    return plain


def checked_codebook(codebook: str) -> str:
    if not codebook.strip():
        raise FrusError("A construct needs a codebook: say what counts, and what does not.")
    if len(codebook) > MAX_CODEBOOK_CHARACTERS:
        raise FrusError(f"A codebook may have {MAX_CODEBOOK_CHARACTERS:,} characters, and this has {len(codebook):,}.")
    return "\n".join(codebook.strip().splitlines())


def checked_words(words: Iterable[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(word.strip() for word in words if word.strip()))
    if len(distinct) > MAX_WORDS or any(len(word) > MAX_WORD_CHARACTERS for word in distinct):
        raise FrusError(f"Give at most {MAX_WORDS} search words or phrases, of {MAX_WORD_CHARACTERS} characters each.")
    for word, stems in zip(distinct, stem_texts(distinct).to_pylist(), strict=True):
        if not stems:
            raise FrusError(f"{word!r} cannot be searched for: it is too common a word, or no word. Leave it out.")
    return distinct
