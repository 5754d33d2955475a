"""The real volumes, and the homes that are made from them. A home has its source inside it."""

import lzma
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from real_volumes import BENCHMARKED, FOLDER, absent, volume_file

# Set by `make bench ARGS=--trial`, which only shows that every part works.
TRIAL = "BENCH_TRIAL"
IS_TRIAL = bool(os.environ.get(TRIAL))
# A Berlin volume with random labels, and a short one.
TRIAL_VOLUMES = ["frus1961-63v15", "frus1917-72PubDip"]


def volume_files() -> list[Path]:
    """Those of `make volumes`, and the volumes of 1861-1936 where they lie beside them."""
    volumes = TRIAL_VOLUMES if IS_TRIAL else BENCHMARKED
    if missing := absent(volumes):
        sys.exit(f"{len(missing)} real volumes are missing, such as {missing[0]}. `make volumes` fetches them.")
    early = () if IS_TRIAL else FOLDER.with_name("early-volumes").glob("*.xml.xz")
    return sorted([*map(volume_file, volumes), *early], key=lambda file: file.name)


def new_home(home: Path, files: Iterable[Path]) -> Path:
    """Replaces an earlier benchmark's home, and no other folder."""
    mark = home / ".benchmark"
    if mark.exists():
        shutil.rmtree(home)
    elif home.exists() and any(home.iterdir()):
        sys.exit(f"{home} is not empty, and no benchmark made it.")
    (home / "source").mkdir(parents=True)
    mark.touch()
    for file in files:
        (home / "source" / file.name).symlink_to(file.resolve())
    return home.resolve()


def link_home(home: Path, copy: Path) -> Path:
    """Outputs never change, and records and the database are replaced whole, so hard links keep two homes apart."""
    copy = new_home(copy, home.glob("source/*"))
    for path in home.iterdir():
        if path.name in ("records", "outputs", "report"):
            shutil.copytree(path, copy / path.name, copy_function=os.link)
        elif path.suffix in (".json", ".duckdb"):
            os.link(path, copy / path.name)
    return copy


@contextmanager
def scratch_copy(home: Path) -> Iterator[Path]:
    """A copy of the home to write to, which is then thrown away."""
    with tempfile.TemporaryDirectory(dir=home.resolve().parent) as folder:
        yield link_home(home, Path(folder))


def add_a_document(home: Path, volume: str) -> None:
    """Changes a volume in the home's source."""
    file = home / "source" / f"{volume}.xml.xz"
    before, end, after = lzma.decompress(file.read_bytes()).rpartition(b"</body>")
    added = b'<div type="document" xml:id="d9999"><head>Letter</head><p>They may attack the canal.</p></div>'
    file.unlink()
    file.with_suffix("").write_bytes(before + added + end + after)
