"""Where the attribution model ships."""

import hashlib

from frus_threats.settings import INCLUDE

MODEL_FILE = INCLUDE / "model" / "attribution.npz"


def model_version() -> str:
    return hashlib.sha256(MODEL_FILE.read_bytes()).hexdigest()
