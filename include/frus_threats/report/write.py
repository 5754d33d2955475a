"""Putting the report where users find it, beside whatever files of their own are there."""

from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.home_format import REPORT_FILES
from frus_threats.store import Store, write_whole
from frus_threats.store.datasets import Dataset

REPORT: Dataset = Dataset("report")


def report_path(store: Store) -> Path:
    return store.home / "report" / "report.html"


def has_lost_files(store: Store) -> bool:
    return bool(REPORT.get(store)) and not all(
        (report_path(store).parent / name).is_file() for name in [*_ours(store), report_path(store).name]
    )


def put_report(store: Store, html: str, figures: dict[str, bytes]) -> None:
    folder, before = report_path(store).parent, _ours(store)
    files = {**{f"figures/{name}": content for name, content in figures.items()}, "report.html": html.encode()}
    if taken := [folder / name for name in files if name not in before and (folder / name).exists()]:
        raise FrusError(f"The report would replace {taken[0]}, which frus-threats did not write. Move that file.")
    # The list comes first, so that a kill leaves no file of ours that it lacks.
    write_whole(store.home / REPORT_FILES, "\n".join({*before, *files}).encode())
    for name, content in files.items():
        write_whole(folder / name, content)
    for outdated in before - files.keys():
        (folder / outdated).unlink(missing_ok=True)
    write_whole(store.home / REPORT_FILES, "\n".join(files).encode())


def _ours(store: Store) -> set[str]:
    listing = store.home / REPORT_FILES
    return set(listing.read_text(encoding="utf-8").splitlines()) if listing.exists() else set()
