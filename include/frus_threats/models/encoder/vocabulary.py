"""Cutting a SentencePiece vocabulary to what a corpus uses. The embeddings are most of a small encoder's size."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from frus_threats.models.encoder.runtime import TOKENIZER_FILE, load_tokenizer

# The last Latin letter. With every character up to it, any other word can still be spelt.
LAST_SPELT = "\u024f"


def cut_vocabulary(pretrained: Path, texts: Iterable[str], size: int) -> tuple[list[int], str]:
    """The ids of the tokens that are kept, in their new order, and the tokenizer of those alone, as JSON."""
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
    return kept, json.dumps(definition, ensure_ascii=False, separators=(",", ":"))
