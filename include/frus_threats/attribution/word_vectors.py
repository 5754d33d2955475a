"""Pretrained vectors for the words that the attribution model knows."""

from collections import Counter
from pathlib import Path

import numpy as np

from frus_threats.attribution.candidates import MASKS

# Under the MIT licence. Its dimensions come in order of importance.
PRETRAINED, REVISION = "minishlab/potion-base-8M", "bf8b056651a2c21b8d2565580b8569da283cab23"
WORDS, DIMENSIONS = 16_000, 192


def word_vectors(counts: Counter[str]) -> tuple[list[str], np.ndarray]:
    """The commonest words, after a blank for any other and the MASKS, each with the mean vector of its pieces."""
    from huggingface_hub import snapshot_download
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    folder = Path(snapshot_download(PRETRAINED, revision=REVISION, allow_patterns=["*.safetensors", "tokenizer.json"]))
    pieces = load_file(folder / "model.safetensors")["embeddings"][:, :DIMENSIONS]
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    common = [word for word, _ in counts.most_common() if not word.isdigit()][:WORDS]
    vectors = np.array([pieces[tokenizer.encode(word, add_special_tokens=False).ids or [0]].mean(0) for word in common])
    vectors *= DIMENSIONS**0.5 / 2 / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    masks = np.random.default_rng(0).normal(0, 0.5, (len(MASKS), DIMENSIONS))
    return ["", *MASKS, *common], np.concatenate([np.zeros((1, DIMENSIONS)), masks, vectors], dtype=np.float32)
