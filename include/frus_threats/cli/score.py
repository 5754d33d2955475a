"""`frus-threats score`: the model in use, on the user's own text."""

import argparse
import re
import sys
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store

SHEETS = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm", ".xml"}
_HEADER = re.compile(r'\s*([^\n\t]*\t)*"?text"?[ \r]*[\t\n]', re.IGNORECASE)


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "score",
        help="score your own text with the model in use",
        description="Prints CSV: text, a probability for each construct, model_id, and then a sheet's other columns.",
    )
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help="plain text, which gives a row for each sentence, or a sheet with a text column, which keeps its rows",
    )
    parser.add_argument("--model", metavar="ID", help="a stored model other than the one in use")
    parser.set_defaults(handler=score)


def score(args: argparse.Namespace, store: Store) -> None:
    import pandas as pd

    from frus_threats.models.scorer import Scorer
    from frus_threats.sheets import read_sheet, read_text, write_csv

    if args.file.suffix.lower() in DOCUMENTS:
        raise FrusError(f"{args.file} is not plain text. Save it as .txt.")
    document = None if args.file.suffix.lower() in SHEETS else read_text(args.file)
    # A spreadsheet saves tab-separated rows as .txt.
    if document is None or _HEADER.match(document):
        sheet = pd.DataFrame([row.cells for row in read_sheet(args.file, ["text"])] or {"text": []})
        scores = Scorer(store, args.model).score(sheet.pop("text"))
        scores = scores.join(sheet.rename(columns={name: f"{name}_given" for name in scores}))
    else:
        scores = Scorer(store, args.model).score_document(document)
    if scores.empty:
        raise FrusError(f"{args.file} has no text to score.")
    if store.settings.demo:
        print(DEMO_NOTICE, file=sys.stderr)
    rows = scores.itertuples(index=False, name=None)
    write_csv(sys.stdout, list(scores), (map(_cell, row) for row in rows))


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.4f}".replace("nan", "")
    return value
