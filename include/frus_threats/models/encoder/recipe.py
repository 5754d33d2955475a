"""Which encoder is fine-tuned, and how."""

from dataclasses import asdict, dataclass
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.settings import can_fine_tune
from frus_threats.store import digest

DEFAULT = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"
FILES = ("config.json", "model.safetensors", "tokenizer.json")
MAX_TOKENS = 128
# Beside a fine-tuned encoder: the fingerprints that it was trained on, and the user's labels among those.
LABELS_FILE = "labels.npz"


class CannotFineTune(FrusError):
    """The extra `train` is not installed, or the pretrained encoder could not be downloaded."""


@dataclass(frozen=True)
class Recipe:
    # A hub name with its revision, as name@revision, or a folder.
    pretrained: str = DEFAULT
    # How many of its layers are kept, from the lowest up. None keeps all.
    layers: int | None = 10
    learning_rate: float = 1.5e-4
    frozen_share: float = 0.3
    batch_tokens: int = 1100
    epochs: int = 1
    # How many principal components of a sentence's embedding are kept beside its logits.
    components: int = 61
    # Raise this when training or exporting gives other outputs, and rebuild the shipped model.
    version: int = 2

    @classmethod
    def named(cls, setting: str) -> Recipe:
        if setting in ("", DEFAULT):
            return cls()
        folder = Path(setting).expanduser()
        if (folder / "config.json").is_file():
            setting = str(folder.resolve())
        elif not all(setting.partition("@")):
            raise FrusError(
                f"FRUS_ENCODER is {setting!r}. It must be a folder with a config.json, "
                f"or a hub name with its revision, such as {DEFAULT}."
            )
        # Another encoder is most likely a larger one, which wants a lower rate.
        return cls(setting, layers=None, learning_rate=7e-5, frozen_share=1 / 3, epochs=2)

    @property
    def key(self) -> str:
        files = sorted(Path(self.pretrained).glob("*.*"))
        return digest(asdict(self), [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files])

    def fetch(self) -> Path:
        """The folder of the pretrained encoder, downloaded if need be."""
        if not can_fine_tune():
            raise CannotFineTune(
                "Fine-tuning needs PyTorch. Install it with `make setup-train`, or `pip install 'frus-threats[train]'`."
            )
        folder = Path(self.pretrained) if Path(self.pretrained).is_dir() else self._download()
        if missing := [file for file in FILES if not (folder / file).is_file()]:
            raise FrusError(f"The encoder {self.pretrained} has no {' and no '.join(missing)}.")
        return folder

    def _download(self) -> Path:
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils import httpx

        name, _, revision = self.pretrained.partition("@")
        try:
            return Path(snapshot_download(name, revision=revision, allow_patterns=list(FILES)))
        # Xet, through which the hub sends large files, raises RuntimeError for any failed transfer.
        except (OSError, ValueError, RuntimeError, httpx.HTTPError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise CannotFineTune(f"{self.pretrained} could not be fetched from the model hub: {cause}") from error
