"""Where the attribution model ships."""

import hashlib

from frus_threats.settings import INCLUDE

FIRST_STAGE_FILE, SECOND_STAGE_FILE, BLEND_FILE = (
    INCLUDE / "model" / f"attribution.{suffix}" for suffix in ("npz", "onnx", "json")
)


def model_version() -> str:
    """The blend is fitted anew to any other second stage, so it stands for that large file."""
    return hashlib.sha256(FIRST_STAGE_FILE.read_bytes() + BLEND_FILE.read_bytes()).hexdigest()
