"""Cutting a SentencePiece vocabulary to what a corpus uses. The embeddings are most of a small encoder's size."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

from frus_threats.models.encoder.casing import in_mixed_case
from frus_threats.models.encoder.runtime import TOKENIZER_FILE, load_tokenizer, parse_tokenizer

# The last Latin letter. With every character up to it, any other word can still be spelt.
LAST_SPELT = "\u024f"


class Vocabulary(NamedTuple):
    # The pretrained ids of the tokens that are kept, in their new order. None keeps all.
    kept: list[int] | None
    # The tokenizer of those alone, as JSON.
    tokenizer: str

    @classmethod
    def whole(cls, pretrained: Path) -> Vocabulary:
        return cls(None, (pretrained / TOKENIZER_FILE).read_text("utf-8"))

    @classmethod
    def of_cut(cls, pretrained: Path, cut: Path) -> Vocabulary:
        """From a folder with a tokenizer that `cut_vocabulary` made."""
        whole, own = (load_tokenizer(folder).get_vocab() for folder in (pretrained, cut))
        kept = [whole[piece] for piece in sorted(own, key=own.__getitem__)]
        return cls(kept, (cut / TOKENIZER_FILE).read_text("utf-8"))

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        """By their pretrained ids, so that a network trains on words as they will be spelt when it scores."""
        tokenizer = parse_tokenizer(self.tokenizer)
        chunks = batched(in_mixed_case(tokenizer, texts), 10_000, strict=False)
        tokens = [each.ids for chunk in chunks for each in tokenizer.encode_batch_fast(chunk)]
        return tokens if self.kept is None else [[self.kept[token] for token in sentence] for sentence in tokens]


def cut_vocabulary(pretrained: Path, texts: Iterable[str], size: int) -> Vocabulary:
    """The tokens that these texts use most."""
    words = Counter(word for text in texts for word in text.split())
    tokenizer, counts = load_tokenizer(pretrained), Counter[int]()
    for word, times in words.items():
        for token in tokenizer.encode(word, add_special_tokens=False).ids:
            counts[token] += times

    definition = json.loads((pretrained / TOKENIZER_FILE).read_bytes())
    pieces = definition["model"]["vocab"]
    # They come first, and so keep their ids.
    definition["added_tokens"] = [each for at, each in enumerate(definition["added_tokens"]) if each["id"] == at]
    needed = {each["id"] for each in definition["added_tokens"]}
    needed |= {at for at, (piece, _) in enumerate(pieces) if piece == "▁" or (len(piece) == 1 and piece <= LAST_SPELT)}
    by_use = sorted((counts.keys() & range(len(pieces))) - needed, key=lambda token: (-counts[token], token))
    kept = sorted({*needed, *by_use[: size - len(needed)]})
    definition["model"]["vocab"] = [pieces[token] for token in kept]
    return Vocabulary(kept, json.dumps(definition, ensure_ascii=False, separators=(",", ":")))
