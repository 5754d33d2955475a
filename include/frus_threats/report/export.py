"""A frozen, citable release of every table."""

import json
import secrets
import shutil
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from frus_threats.collections import is_own
from frus_threats.errors import FrusError
from frus_threats.files import flush, put_in_place, sha256
from frus_threats.parallel import map_in_processes
from frus_threats.questions.releases import MANIFEST, describe_corpus
from frus_threats.report.export_formats import write_table
from frus_threats.report.figures.gaps import find_gaps
from frus_threats.report.formats import rows
from frus_threats.settings import DEMO_NOTICE, INCLUDE
from frus_threats.store import Record, Store, code_version, digest
from frus_threats.tables import TABLES, dictionary
from frus_threats.tables.operations import LOGS

README = """\
# Threat in the Foreign Relations of the United States: release {release}

{notice}Cite as: frus-threats {version}, release {release}, model {model}, exported {day}.
{own}
| Where | What |
|---|---|
| `parquet/` | Every table, exactly as stored |
| `csv/` | The same in UTF-8. Text that a spreadsheet would run as a formula has an apostrophe put before it |
| `stata/` | The same for Stata 14 and later. A large table comes in numbered parts, to be appended.{no_stata} |
| `dyad_years`, in each of those | Directed dyad-years: merge on `perceiver_ccode`, `source_ccode` and `year` |
| `data-dictionary.md` | What each table and column means. The pipeline's logs ({logs}) are left out |
| `codebooks/` | The definition of each construct |
| `manifest.json` | The hashes of the volumes, labels, code and these files, the model, and each table's rows |

`frus-threats estimate --release FOLDER` makes any estimate again from these files.

In CSV and Stata, the items of a list are joined by `|`.

Labels whose `coder_kind` is `model`, as all default labels are, are model-labelled: no person has checked them.
A row of `series` whose `method` is `borrowed` is corrected mostly with other periods' labels. One that is
`uncorrected` carries the classifier's errors, and has no interval.
"""
NO_STATA = " These large ones are left out, and `frus-threats export --all-stata` writes them too: {}"
OWN = "\nThese volumes are no part of FRUS, but the exporter's own documents, with their full text: {}.\n"


def export(store: Store, folder: Path | None = None, all_stata: bool = False) -> Path:
    """Writes the release into `folder`, which must be new or empty. It appears whole, or not at all."""
    folder = (folder or store.home / "exports" / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S}").expanduser().resolve()
    records = store.live()
    if not any("documents" in record.tables for record in records):
        raise FrusError("There is nothing to export, as no volume is loaded. Start with: frus-threats run")
    partial = folder.with_name(f".{folder.name}.{secrets.token_hex(4)}.partial")
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise FrusError(
                f"{folder} exists and is not an empty folder. A release is never overwritten: name another."
            )
        partial.mkdir(parents=True)
        _write_release(store, records, partial, all_stata)
        put_in_place(partial, folder)
    except OSError as error:
        raise FrusError(f"The release cannot be written to {folder}: {error.strerror or error}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return folder


def _write_tables(
    store: Store, records: list[Record], folder: Path, notice: str | None, all_stata: bool
) -> tuple[dict[str, int], dict[str, dict[Path, str]]]:
    """Returns the number of rows of each, and the hash of each of its files."""

    def written(name: str) -> tuple[int, dict[Path, str]]:
        count, paths = write_table(files(), TABLES[name], folder, notice, all_stata)
        # While they are still in memory.
        return count, {path: sha256(path) for path in paths}

    sizes = {name: 0 for name in TABLES if name not in LOGS}
    for record in records:
        for name in record.tables.keys() & sizes.keys():
            sizes[name] += store.path(record, f"{name}.parquet").stat().st_size
    # The largest go first, so that the processes end together. Each process opens one connection.
    names = sorted(sizes, key=sizes.__getitem__, reverse=True)
    with ExitStack() as opened:
        files = cache(lambda: opened.enter_context(Store(replace(store.settings, workers=1)).connect(records)))
        counts, hashes = dict.fromkeys(sizes, 0), dict[str, dict[Path, str]]()
        for name, (count, own) in zip(names, map_in_processes(written, names, store.settings.workers), strict=True):
            counts[name], hashes[name] = count, own
            # This process has nothing to do but wait for the disk.
            for path in own:
                flush(path)
    return counts, hashes


def _write_release(store: Store, records: list[Record], folder: Path, all_stata: bool) -> None:
    notice = DEMO_NOTICE if store.settings.demo else None
    counts, by_table = _write_tables(store, records, folder, notice, all_stata)
    hashes = {path: value for own in by_table.values() for path, value in own.items()}
    with store.connect(records) as files:
        manifest = {**_provenance(files, records), "notice": notice, "rows": counts}
        manifest["columns"] = {name: TABLES[name].column_names for name in counts}
        manifest["gaps"] = find_gaps(store.settings, lambda sql: rows(files, sql))
        own = files.sql("SELECT construct, codebook FROM constructs WHERE NOT built_in").fetchall()
    built_in = (INCLUDE / "labels" / "codebook.md").read_text(encoding="utf-8")
    large = [name for name in counts if not any(path.suffix == ".dta" for path in by_table[name])]
    pages = {
        "data-dictionary.md": dictionary.render(),
        "codebooks/threat-danger-issued.md": built_in,
        "codebooks/who-fears-whom.md": (INCLUDE / "labels" / "attribution" / "codebook.md").read_text(encoding="utf-8"),
        **{f"codebooks/{construct}.md": f"{codebook}\n" for construct, codebook in own},
        "README.md": README.format(
            release=manifest["release"],
            notice=f"**{notice}**\n\n" if notice else "",
            version=manifest["code"]["version"],
            model=manifest["model_id"] or "none",
            day=manifest["exported_at"][:10],
            own=OWN.format(", ".join(volumes)) if (volumes := [*filter(is_own, manifest["volumes"])]) else "",
            no_stata=NO_STATA.format(", ".join(large)) if large else "",
            logs=", ".join(sorted(LOGS)),
        ),
    }
    (folder / "codebooks").mkdir()
    for name, text in pages.items():
        (folder / name).write_text(text, encoding="utf-8")
    written = sorted(path for path in folder.rglob("*") if path.is_file())
    manifest["files"] = {path.relative_to(folder).as_posix(): hashes.get(path) or sha256(path) for path in written}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1, default=str) + "\n", encoding="utf-8")
    for path in {*folder.rglob("*")} - hashes.keys():
        flush(path)


def _provenance(files: DuckDBPyConnection, records: list[Record]) -> dict[str, Any]:
    exported = [record for record in records if record.tables.keys() - LOGS]
    labels = """
        SELECT construct, count(*) AS labels, sha256(string_agg(label, chr(10) ORDER BY label)) AS sha256
        FROM (SELECT construct, concat_ws(',', volume, given_document, fingerprint, coder, value, sample) AS label
              FROM given_labels)
        GROUP BY construct ORDER BY construct
    """
    models = rows(files, "FROM models SEMI JOIN model_in_use USING (model_id) ORDER BY construct")
    return {
        "release": digest([(record.name, record.key) for record in exported]),
        "exported_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "code": {"version": version("frus-threats"), "hash": code_version("**/*.py")},
        "model_id": models[0]["model_id"] if models else None,
        "model": models,
        "labels": rows(files, labels),
        "volumes": {record.volume: record.info["sha256"] for record in records if "documents" in record.tables},
        "corpus": describe_corpus(records),
    }
