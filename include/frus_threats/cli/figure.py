"""`frus-threats figure`."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path

from frus_threats.cli.estimate import add_question_options
from frus_threats.store import Store

ABOUT = """Draws shares over time, or with --by and no --grain the shares of groups side by side.
Beside FILE it writes NAME-data.csv and NAME-caption.txt."""


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "figure", help="a chart for an article, with its data and caption", description=ABOUT
    )
    add = parser.add_argument

    def repeated(option: str, name: str, metavar: str | tuple[str, str], help: str, nargs: int | None = None) -> None:
        add(option, dest=name, metavar=metavar, action="append", nargs=nargs, help=f"{help}; may be repeated")

    add("file", type=Path, metavar="FILE", help="ends in .svg, .pdf or .png")
    repeated("--construct", "constructs", "NAME", "what is measured (default: threat)")
    add_question_options(parser)
    repeated("--pair", "pairs", ("PERCEIVER", "SOURCE"), "a panel for this pair", nargs=2)
    repeated("--group", "groups", "VALUE", "draw only this group of --by")
    add("--who-fears-whom", action="store_true", help="draw the leading pairs, a row for each")
    add("--grain", help="week, month, quarter or year (default: what suits the documents)")
    add("--from", dest="start", metavar="DATE", help="as 1958, 1958-11 or 1958-11-10")
    add("--to", dest="end", metavar="DATE", help="the last year, month or day")
    repeated("--event", "events", "DATE=TEXT", "mark this event, and with --compare the change at it")
    repeated("--timeline", "timelines", "NAME", "mark the events of this sheet of your collections file")
    add("--regimes", action="store_true", help="show each week's regime")
    add("--title", help='in place of the title that it would have; "" for none')
    add("--no-notes", dest="notes", action="store_false", help="leave the notes under the title to the caption")
    add("--no-strips", dest="strips", action="store_false", help="leave out the strips of documents and volumes")
    add("--width", type=float, metavar="INCHES", help="default: 6.5")
    parser.set_defaults(handler=figure)


def figure(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.questions.question import Question
    from frus_threats.report.figures.choices import Choices
    from frus_threats.report.figures.choosing import draw_from_files
    from frus_threats.report.figures.figure import image_kind

    image_kind(args.file)
    names = {field.name for field in (*fields(Question), *fields(Choices))}
    given = {name: value for name, value in vars(args).items() if name in names and value is not None}
    drawn = draw_from_files(store, Choices().with_options(**given))
    print("Wrote", ", ".join(map(str, drawn.save(args.file))), file=sys.stderr)
    print(drawn.caption)
