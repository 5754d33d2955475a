"""The sizes that the benchmarks run at, as source folders made from the real volumes."""

import shutil
from itertools import cycle, islice
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared" / "frus" / "volumes"
SIZES = ("one", "collections", "all", "full")
# Copies of the 96 volumes come to the archive's 3.3 GB of XML at this count.
FULL_COUNT = 1000


def prepare(size: str, folder: Path) -> dict[str, str]:
    """Makes a source in an emptied folder, and returns the environment for a home beside it."""
    shutil.rmtree(folder, ignore_errors=True)
    source = folder.resolve() / "source"
    source.mkdir(parents=True)
    real = sorted(SHARED.glob("frus1961-63v15*" if size == "one" else "*"))
    for number, file in enumerate(islice(cycle(real), FULL_COUNT if size == "full" else len(real))):
        copy = number // len(real)
        (source / file.name.replace(".xml", f"c{copy}.xml" if copy else ".xml")).symlink_to(file)
    (folder / "own.yaml").write_text("" if size in ("one", "collections") else 'everything: ["frus*"]')
    return {
        "FRUS_HOME": str(source.with_name("home")),
        "FRUS_SOURCE": str(source),
        "FRUS_COLLECTIONS": str(source.with_name("own.yaml")),
    }
