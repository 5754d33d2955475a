"""`labels imports`, `withdraw`, `pack`, `merge`, `backups`, `restore` and `accept-loss`."""

import argparse
from pathlib import Path

from frus_threats.cli.text_table import print_table
from frus_threats.errors import FrusError
from frus_threats.store import Store


def add_commands(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("imports", help="list the sheets that were imported")
    parser.set_defaults(handler=imports)

    parser = commands.add_parser("withdraw", help="take back all the labels of one import")
    parser.add_argument("which", metavar="IMPORT", help="the sheet's file name, or the import's number")
    parser.set_defaults(handler=withdraw)

    parser = commands.add_parser("pack", help="write all your labels, draws and constructs to one file")
    parser.add_argument("file", type=Path, help="the file to write, such as ann.sqlite")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    parser.set_defaults(handler=pack)

    parser = commands.add_parser("merge", help="add the labels, draws and constructs of another home")
    parser.add_argument("file", type=Path, help="a file from `pack`, a backup, or another home's journal")
    for name in ("coder", "construct"):
        parser.add_argument(
            f"--{name}",
            action="append",
            default=[],
            type=_renaming,
            metavar="THERE=HERE",
            help=f"the file's name for a {name}, and the name to use here; may be repeated",
        )
    parser.set_defaults(handler=merge)

    parser = commands.add_parser("backups", help="list the backups of your labels")
    parser.set_defaults(handler=backups)

    parser = commands.add_parser("restore", help="restore your labels from a backup, after loss or damage")
    parser.add_argument("file", nargs="?", type=Path, help="the copy to put back (default: the newest backup)")
    parser.add_argument("--accept-loss", action="store_true", help="restore even if the copy lacks some of your work")
    parser.set_defaults(handler=restore)

    parser = commands.add_parser("accept-loss", help="give up labels that were lost, and go on with those that remain")
    parser.set_defaults(handler=accept_loss)


def imports(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels import withdrawing

    if found := withdrawing.imports(store):
        print_table(withdrawing.Import._fields, found)
    else:
        print("No import is recorded in this home.")


def withdraw(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels import withdrawing

    print(withdrawing.withdraw(store, args.which))


def pack(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.packs import write_pack

    check_output(args)
    print(write_pack(store, args.file))


def merge(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels import merging

    print(merging.merge(store, args.file, dict(args.coder), dict(args.construct)))


def backups(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels import restoring

    print(restoring.list_backups(store))


def restore(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels import restoring

    print(restoring.restore(store, args.file, accept_loss=args.accept_loss))


def accept_loss(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels import restoring

    print(restoring.accept_loss(store))


def check_output(args: argparse.Namespace) -> None:
    if args.file and args.file.exists() and not args.overwrite:
        raise FrusError(f"{args.file} exists, and may hold labels. Name another file, or add --overwrite.")


def _renaming(text: str) -> tuple[str, str]:
    there, _, here = text.rpartition("=")
    if not there or not here:
        raise argparse.ArgumentTypeError(f"write the file's name, =, and the name here, as in admin=ann, not {text!r}")
    return there, here
