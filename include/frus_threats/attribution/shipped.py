"""Where the attribution model ships."""

import hashlib

from frus_threats.settings import INCLUDE

FIRST_STAGE_FILE, SECOND_STAGE_FILE, BLEND_FILE = (
    INCLUDE / "model" / f"attribution.{suffix}" for suffix in ("npz", "onnx", "json")
)


def model_version() -> str:
    """The blend is fitted anew to any other second stage, so it stands for that large file."""
    files = FIRST_STAGE_FILE, BLEND_FILE, SECOND_STAGE_FILE.with_name("tokenizer.json")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
