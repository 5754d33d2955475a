"""The step that writes the report. Importing this loads nothing heavy."""

from pathlib import Path

from frus_threats.store import Store, code_version, digest, write_whole
from frus_threats.tables.operations import LOGS

RECORD = "report"


def report_path(store: Store) -> Path:
    return store.home / "report" / "report.html"


def write_report(store: Store) -> str:
    """Writes report/report.html in the home, and each figure as SVG and PNG under report/figures/."""
    path = report_path(store)
    records = [record for record in store.live() if set(record.tables) - LOGS]
    key = digest([record.folder for record in records], code_version("report/**/*.py", "report/templates/*"))
    last = store.record(RECORD)
    if last and last.key == key and all((path.parent / file).is_file() for file in last.info["files"]):
        return f"unchanged: {path}"

    from frus_threats.report.page import render

    html, figures = render(store, records)
    files = {**{f"figures/{name}": content for name, content in figures.items()}, path.name: html.encode()}
    for file, content in files.items():
        write_whole(path.parent / file, content)
    for outdated in set(last.info["files"] if last else ()) - set(files):
        (path.parent / outdated).unlink(missing_ok=True)
    store.put(RECORD, key, info={"files": list(files)})
    return f"wrote {path}, and {len(figures) // 2} figures beside it"
