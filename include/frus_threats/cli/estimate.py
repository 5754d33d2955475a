"""`frus-threats estimate`."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path

from frus_threats.cli.text_table import print_frame
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "estimate",
        help="estimate the share of sentences that show a threat, or compare groups",
        description="Prints the share of sentences that show a threat, or another construct, with a 95% interval. "
        "It is corrected for the classifier's errors.",
        epilog="Example: frus-threats estimate --collection china --by agency --compare --against State",
    )
    add = parser.add_argument
    add("--construct", default="threat", help="what is measured (default: threat)")
    add_question_options(parser)
    add("--outcomes", action="store_true", help="give each document's corrected outcome, for your own regression")
    add("--csv", action="store_true", help="print all rows and columns as CSV")
    parser.set_defaults(handler=estimate)


def add_question_options(parser: argparse.ArgumentParser) -> None:
    """Those that `figure` has too."""
    add = parser.add_argument
    add("--collection", help="the collection (default: all collections that are loaded)")
    add("--perceiver", metavar="ACTOR", help="count only threats felt by this actor, such as 'United States'")
    add("--source", metavar="ACTOR", help="count only threats from this actor, such as 'Soviet Union'")
    repeated: dict = {"action": "append", "default": [], "metavar": "SQL"}
    add("--where", **repeated, help="keep only these sentences, as in \"kind = 'telegram'\"; may be repeated")
    add("--by", **repeated, help='a group for each value, as in year or "year >= 1961 AS late"; may be repeated')
    add("--compare", action="store_true", help="give the differences between the groups of the last --by")
    add("--against", metavar="VALUE", help="the group that the others are compared with (default: the first)")
    add("--holding", **repeated, help="control for this covariate in a comparison, as in kind; may be repeated")
    add(
        "--interval",
        choices=["printed", "sample"],
        help="printed allows for the classifier's errors, and sample also for sampling error, clustered by document "
        "(default: printed, and sample with --compare)",
    )
    add("--people", action="store_true", help="estimate what human coders would find, from their random labels")
    add("--release", type=Path, metavar="FOLDER", help="use the data frozen in this folder by `export`")


def estimate(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.questions.estimating import DETAILS, answer
    from frus_threats.questions.question import Question

    rows = answer(store, Question(**{field.name: getattr(args, field.name) for field in fields(Question)}))
    provenance, notices = rows.attrs["provenance"], rows.attrs["notices"]
    if store.settings.demo and not args.release:
        print(DEMO_NOTICE, file=sys.stderr)
    hidden = [*provenance] if args.outcomes else [*DETAILS, "interval", *provenance]
    print_frame(rows if args.csv else rows.drop(columns=hidden), as_csv=args.csv)
    made_from = "Model {model_id}, labels {labels_hash}, corpus {corpus_hash}. No seed: nothing here is random."
    print(*notices, made_from.format(**provenance), sep="\n", file=sys.stderr)
