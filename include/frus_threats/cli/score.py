"""`frus-threats score`: the model in use, on the user's own text."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store
from frus_threats.text_files import read_bytes

if TYPE_CHECKING:
    from frus_threats.archives.own.texts import Text

SHEETS = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm", ".xml", ".json", ".jsonl"}


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "score",
        help="score your own text with the model in use",
        description="Prints CSV: text, a probability for each construct, model_id, a sheet's other columns, "
        "the number of sentences, and each construct's expected share of them.",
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
    from frus_threats.models.scorer import Scorer
    from frus_threats.sheets import write_csv

    texts, header, rows = read_texts(args.file)
    scorer = Scorer(store, args.model)
    scores = scorer.score(texts) if isinstance(texts, list) else scorer.score_paragraphs(texts.paragraphs)
    if not scores["sentences"].any():
        raise FrusError(f"{args.file} has no text to score.")
    if store.settings.demo:
        print(DEMO_NOTICE, file=sys.stderr)
    ours = list(scores)
    cut = ours.index("model_id") + 1
    header = [f"{name}_given" if name.lower() in ours else name for name in header]
    scored = ([*map(_cell, row)] for row in scores.itertuples(index=False, name=None))
    merged = (row[:cut] + (rows[at] if header else []) + row[cut:] for at, row in enumerate(scored))
    write_csv(sys.stdout, ours[:cut] + header + ours[cut:], merged)


def read_texts(path: Path) -> tuple[Text | list[str], list[str], list[list[str]]]:
    """A plain text, or a sheet's texts with the header and the rows of its other columns."""
    from frus_threats.archives.own.texts import READERS, read_txt
    from frus_threats.sheets import holds_table, read_table

    if path.suffix.lower() in DOCUMENTS:
        raise FrusError(f"{path} is not plain text. Save it as .txt, or as CSV with a text column.")
    content = read_bytes(path)
    if path.suffix.lower() not in SHEETS and not holds_table(content, path, ["text"]):
        try:
            return READERS.get(path.suffix.lower(), read_txt)(content), [], []
        except FrusError as error:
            raise FrusError(f"{path} {error}") from error
    table = read_table(content, path, ["text"])
    at, rows = table.names.index("text"), [cells for _, cells in table.rows]
    others = [n for n, name in enumerate(table.header) if n != at and (name or any(row[n] for row in rows))]
    return [row[at] for row in rows], [table.header[n] for n in others], [[row[n] for n in others] for row in rows]


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.4f}".replace("nan", "")
    return value
