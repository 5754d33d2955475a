"""Which encoder is fine-tuned, and how."""

from dataclasses import asdict, dataclass
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.store import digest

DEFAULT = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0@8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
FILES = ("config.json", "model.safetensors", "tokenizer.json")
MAX_TOKENS = 128


class HubUnreachableError(FrusError):
    """The pretrained encoder is not on this machine, and could not be downloaded."""


@dataclass(frozen=True)
class Recipe:
    # A hub name with its revision, as name@revision, or a folder.
    pretrained: str = DEFAULT
    epochs: float = 2
    learning_rate: float = 7e-5
    frozen_share: float = 1 / 3
    batch_tokens: int = 1100
    # Of the sentences that the first stage would stop, this share is trained on all the same.
    stopped_share: float = 0.1
    # How many principal components of a sentence's embedding are kept beside its logits.
    components: int = 61
    # Raise this when a change to the code should retrain every encoder.
    version: int = 1

    @classmethod
    def named(cls, setting: str) -> Recipe:
        if not setting:
            return cls()
        folder = Path(setting).expanduser()
        if (folder / "config.json").is_file():
            return cls(str(folder.resolve()))
        if not all(setting.partition("@")):
            raise FrusError(
                f"FRUS_ENCODER is {setting!r}. It must be a folder with a config.json, "
                f"or a hub name with its revision, such as {DEFAULT}."
            )
        return cls(setting)

    @property
    def key(self) -> str:
        files = sorted(Path(self.pretrained).glob("*.*"))
        return digest(asdict(self), [(file.name, file.stat().st_size, file.stat().st_mtime) for file in files])

    def fetch(self) -> Path:
        """The folder of the pretrained encoder, downloaded if need be."""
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
            raise HubUnreachableError(f"{self.pretrained} could not be fetched from the model hub: {cause}") from error
