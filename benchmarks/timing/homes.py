"""The sizes that the benchmarks run at, as source folders made from the real volumes."""

import shutil
import sys
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from real_volumes import BENCHMARKED, absent, volume_file

SIZES = ("one", "collections", "all", "full")
# Copies of the 96 volumes come to the archive's 3.3 GB of XML at this count.
FULL_COUNT = 1000


def volume_files(volumes: Sequence[str] = BENCHMARKED) -> list[Path]:
    if missing := absent(volumes):
        sys.exit(f"{len(missing)} real volumes are missing, such as {missing[0]}. `make volumes` fetches them.")
    return sorted(map(volume_file, volumes))


def prepare(size: str, folder: Path) -> dict[str, str]:
    """Makes a source in an emptied folder, and returns the environment for a home beside it."""
    shutil.rmtree(folder, ignore_errors=True)
    source = folder.resolve() / "source"
    source.mkdir(parents=True)
    real = volume_files(["frus1961-63v15"] if size == "one" else BENCHMARKED)
    for number, file in enumerate(islice(cycle(real), FULL_COUNT if size == "full" else len(real))):
        copy = number // len(real)
        (source / file.name.replace(".xml", f"c{copy}.xml" if copy else ".xml")).symlink_to(file)
    (folder / "own.yaml").write_text("" if size in ("one", "collections") else 'everything: ["frus*"]')
    return {
        "FRUS_HOME": str(source.with_name("home")),
        "FRUS_SOURCE": str(source),
        "FRUS_COLLECTIONS": str(source.with_name("own.yaml")),
    }
