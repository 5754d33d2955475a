"""`frus-threats labels`: sheets in and out. The commands for the journal as a whole are in `journal`."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from frus_threats.cli import auto, journal
from frus_threats.cli.text_table import print_frame
from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store

if TYPE_CHECKING:
    import pandas as pd


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    labels = subparsers.add_parser(
        "labels", help="code sentences in a spreadsheet or by a language model, and share labels"
    )
    commands = labels.add_subparsers(title="commands", metavar="COMMAND", required=True)

    parser = commands.add_parser("sample", help="draw sentences at random, and write a sheet to label")
    _add_output(parser)
    parser.add_argument("--size", "-n", type=int, default=200, help="how many sentences (default: 200)")
    parser.add_argument("--construct", default="threat", help="what is to be labelled (default: threat)")
    parser.add_argument("--collection", help="the collection to draw from (default: all)")
    parser.add_argument(
        "--volume",
        action="append",
        default=[],
        help="a volume to draw from; may be repeated (default: those that random labels cover least)",
    )
    parser.add_argument("--seed", type=int, help="fixes the order (default: a new one, which is recorded)")
    parser.set_defaults(handler=sample)

    parser = commands.add_parser("plan", help="say how many labels an interval of a given width needs, and draw them")
    parser.add_argument("file", nargs="?", type=Path, help="a .csv, .tsv or .xlsx sheet (default: draw nothing)")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    parser.add_argument(
        "--width", type=float, default=5, help="of the 95%% interval, end to end, in percentage points (default: 5)"
    )
    parser.add_argument("--construct", default="threat", help="what is to be labelled (default: threat)")
    parser.add_argument("--collection", help="the collection to draw from (default: all)")
    parser.add_argument("--from", dest="start", metavar="DATE", help="as 1958, 1958-11 or 1958-11-10")
    parser.add_argument("--to", dest="end", metavar="DATE", help="the last year, month or day")
    parser.add_argument(
        "--grain",
        choices=["week", "month", "quarter", "year"],
        help="reach that width in each period (default: in the whole span)",
    )
    parser.add_argument("--people", action="store_true", help="count only human labels as already done")
    parser.add_argument("--seed", type=int, help="fixes the draw (default: a new one, which is recorded)")
    parser.set_defaults(handler=plan)

    parser = commands.add_parser("import", help="take labels from a CSV, TSV or xlsx sheet")
    parser.add_argument("file", type=Path, help="a sheet from `sample` or `export`, or one with columns text and label")
    parser.add_argument("--coder", help="who labelled, where the sheet does not say (default: your login name)")
    parser.add_argument("--construct", help="what was labelled, where the sheet does not say (default: threat)")
    parser.add_argument("--model", action="store_true", help="a language model gave these labels, not a person")
    parser.add_argument(
        "--replace",
        action="append",
        default=[],
        metavar="CODER",
        help="let the sheet replace this coder's labels; may be repeated (default: only those of --coder)",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="say what would be added and replaced, and change nothing"
    )
    parser.set_defaults(handler=import_)

    parser = commands.add_parser("export", help="write the current labels as a sheet")
    _add_output(parser)
    parser.add_argument("--construct", help="only this construct")
    parser.add_argument("--own", action="store_true", help="leave out the default labels")
    parser.set_defaults(handler=export)

    parser = commands.add_parser("check", help="check a sample of a language model's labels, and see how far you agree")
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="a .csv, .tsv or .xlsx sheet to write (default: show the agreement)")
    add("--construct", required=True, help="what was labelled")
    add("--size", "-n", type=int, default=300, help="how many sentences (default: %(default)s)")
    add("--overwrite", action="store_true", help="replace the file if it exists")
    parser.set_defaults(handler=check)

    auto.add_commands(commands)
    journal.add_commands(commands)


def sample(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.exporting import sample_sheet

    _check_output(args)
    sheet, summary = sample_sheet(
        store, args.construct, args.size, collection=args.collection, volumes=args.volume, seed=args.seed
    )
    _write(store, args.file, sheet)
    print(f"{summary}\nFill in the column `label` from the top, and stop where you like.", file=sys.stderr)


def plan(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.questions import planning
    from frus_threats.search.dates import date_span

    _check_output(args)
    args.start, args.end = args.start and date_span(args.start)[0], args.end and date_span(args.end)[1]
    wanted = planning.Wanted(**{field.name: getattr(args, field.name) for field in fields(planning.Wanted)})
    periods, sheet = planning.plan(store, wanted, draw=args.file is not None)
    if store.settings.demo:
        print(DEMO_NOTICE, file=sys.stderr)
    print_frame(periods)
    if not (needed := periods["new_labels"].sum()) or (sheet is not None and sheet.empty):
        advice = "The labels there are give that width already, so nothing was drawn."
    elif sheet is None:
        advice = f"That takes about {needed:,} new labels. Name a file to draw them."
    else:
        _write(store, args.file, sheet)
        advice = "Fill in the column `label` from the top. If you stop early, the intervals are wider."
    print(advice, file=sys.stderr)


def check(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.constructs import get_construct
    from frus_threats.labels.exporting import blank_sheet
    from frus_threats.llm.checking import agreement_with_models, sentences_to_check

    _check_output(args)
    construct = get_construct(store, args.construct)
    if args.file:
        if (sentences := sentences_to_check(store, construct, args.size)).empty:
            raise FrusError(f"People have labelled every sentence that was drawn at random for {construct.name}.")
        _write(store, args.file, blank_sheet(sentences, construct))
        advice = "Fill in the column `label` from the top, and give the sheet to `labels import`."
    elif (agreement := agreement_with_models(store, construct)).empty:
        advice = f"Nobody has checked a language model on {construct.name} yet. Name a file to get a sample."
    else:
        if store.settings.demo:
            print(DEMO_NOTICE, file=sys.stderr)
        print_frame(agreement)
        advice = (
            "Precision is the share of the model's yeses that are yours too, and recall the share of yours that it "
            f"found. After a run, `estimate --construct {construct.name} --people` corrects to your labels."
        )
    print(advice, file=sys.stderr)


def import_(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.importing import import_labels
    from frus_threats.models.registry import is_pinned

    if store.settings.demo:
        print(DEMO_NOTICE)
    kind = "model" if args.model else "person"
    outcome = import_labels(
        store, args.file, args.coder, args.construct, kind, replace=args.replace, dry_run=args.dry_run
    )
    print(outcome)
    if not args.dry_run and not outcome.startswith("unchanged"):
        pinned = "A model is pinned, so nothing learns from them until it is unpinned. " * is_pinned(store)
        print(f"{pinned}The next refresh adds them to the database.")


def export(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.exporting import export_sheet

    _check_output(args)
    _write(store, args.file, export_sheet(store, args.construct, with_defaults=not args.own))
    print("A sheet has no draws, codebooks or history. To move all your work, use `labels pack`.", file=sys.stderr)


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="a .csv, .tsv or .xlsx file (default: print CSV)")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")


def _check_output(args: argparse.Namespace) -> None:
    """Before anything is drawn."""
    if args.file and args.file.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise FrusError(f"{args.file} cannot be a sheet's name. End it in .csv, .tsv or .xlsx.")
    journal.check_output(args)


def _write(store: Store, file: Path | None, sheet: pd.DataFrame) -> None:
    from frus_threats.sheets import write_csv, write_sheet

    if store.settings.demo:
        sheet = sheet.assign(notice=DEMO_NOTICE)
    rows = sheet.astype(object).where(sheet.notna(), None).itertuples(index=False, name=None)
    if file is None:
        write_csv(sys.stdout, list(sheet.columns), rows)
    else:
        write_sheet(file, list(sheet.columns), rows)
        print(f"Wrote {len(sheet):,} rows to {file}.", file=sys.stderr)
