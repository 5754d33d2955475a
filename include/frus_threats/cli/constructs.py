"""`frus-threats constructs`: add, list, show, revise, rename, retire and restore."""

import argparse
import getpass
import textwrap
from pathlib import Path

from frus_threats.cli.text_table import CONTROLS, print_table
from frus_threats.errors import FrusError
from frus_threats.store import Store
from frus_threats.text_files import decoded, read_bytes

CODEBOOK_HELP = "a text or Markdown file that says what counts, and what does not"
WORDS_HELP = "search words or phrases, separated by commas, that find the first sentences to label"


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    constructs = subparsers.add_parser("constructs", help="add, revise, rename or retire a construct of your own")
    commands = constructs.add_subparsers(title="commands", metavar="COMMAND", required=True)
    named = argparse.ArgumentParser(add_help=False)
    named.add_argument("name", metavar="NAME")
    signed = argparse.ArgumentParser(add_help=False, parents=[named])
    signed.add_argument("--author", help="who you are (default: your login name)")

    parser = commands.add_parser("add", parents=[signed], help="add a construct")
    parser.add_argument("--codebook", type=Path, required=True, metavar="FILE", help=CODEBOOK_HELP)
    parser.add_argument("--words", default="", help=WORDS_HELP)
    parser.set_defaults(handler=add)

    parser = commands.add_parser("list", help="show each construct's labels, and what its model still needs")
    parser.set_defaults(handler=list_)

    parser = commands.add_parser("show", parents=[named], help="print a construct's codebook")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--version", help="an earlier codebook, as in cb-0123456789")
    which.add_argument("--history", action="store_true", help="list its revisions instead")
    parser.set_defaults(handler=show)

    parser = commands.add_parser("revise", parents=[signed], help="change a construct's codebook or search words")
    parser.add_argument("--codebook", type=Path, metavar="FILE", help=CODEBOOK_HELP)
    parser.add_argument("--words", help=WORDS_HELP)
    parser.add_argument(
        "--keep-labels", action="store_true", help="the meaning is the same, so the earlier labels go on counting"
    )
    parser.add_argument(
        "--replace", type=int, metavar="REVISION", help="go ahead, although it replaces this revision by a colleague"
    )
    parser.set_defaults(handler=revise)

    parser = commands.add_parser("rename", parents=[signed], help="give a construct another name")
    parser.add_argument("new_name", metavar="NEW_NAME")
    parser.set_defaults(handler=rename)

    parser = commands.add_parser("retire", parents=[signed], help="stop measuring a construct, and keep its labels")
    parser.set_defaults(handler=retire, retired=True)
    parser = commands.add_parser("restore", parents=[signed], help="bring back a retired construct")
    parser.set_defaults(handler=retire, retired=False)


def add(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.construct_rules import split_words
    from frus_threats.labels.constructs import save_construct

    added = save_construct(store, args.name, _read_codebook(args.codebook), split_words(args.words), _author(args))
    print(f"Added {added.name}, with the codebook {added.codebook_version}.")
    print(f"Label it in the workbench, or with `frus-threats labels sample --construct {added.name}`.")


def list_(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.constructs import constructs
    from frus_threats.models.following import outdated_results
    from frus_threats.models.needs import standing

    rows = [standing(store, each) for each in constructs(store, with_retired=True)]
    print_table(
        ["construct", "status", "codebook", "yes", "no", "superseded", "model"],
        [
            [it.name, it.status, it.codebook_version, *row.labels, row.superseded, row.state]
            for row in rows
            for it in [row.construct]
        ],
    )
    notes = [f"{row.construct.name}: {' '.join(row.needs)}" for row in rows if row.needs]
    for note in ("The counts leave out the default labels.", *outdated_results(store).values(), *notes):
        print(f"\n{textwrap.fill(note, 110, subsequent_indent='  ')}")


def show(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.constructs import get_construct, revisions
    from frus_threats.labels.journal import open_journal

    construct = get_construct(store, args.name, even_if_retired=True)
    with open_journal(store) as journal:
        past = revisions(journal, construct.name) or [construct]
    if args.history:
        print_table(
            ["revision", "saved (UTC)", "by", "codebook", "its labels", "search words"],
            [
                [each.revision, each.saved_at[:16], each.author, version, fate, ", ".join(each.words)]
                for each in past
                for version in [each.codebook_version]
                for fate in ["superseded" if construct.supersedes(version) else "count"]
            ],
        )
        return
    codebooks = {each.codebook_version: each.codebook for each in past}
    if (version := args.version or construct.codebook_version) not in codebooks:
        raise FrusError(f"{construct.name} has had no codebook {version!r}. It has had: {', '.join(codebooks)}.")
    print(_printable(codebooks[version].split("\n")))


def revise(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels import revising
    from frus_threats.labels.construct_rules import split_words
    from frus_threats.models.needs import standing

    if args.codebook is None and args.words is None and not args.keep_labels:
        raise FrusError("Say what to change, with --codebook FILE, --words or --keep-labels.")
    try:
        before, after = revising.revise(
            store,
            args.name,
            _author(args),
            codebook=args.codebook and _read_codebook(args.codebook),
            words=None if args.words is None else split_words(args.words),
            keep_labels=args.keep_labels,
            seen=args.replace,
        )
    except revising.EditConflict as conflict:
        advice = (
            f"`frus-threats constructs show {conflict.present.name}` prints their codebook. Once yours has all that "
            f"it should, add --replace {conflict.present.revision}."
        )
        raise FrusError(_printable([f"{conflict} It would change:", *conflict.changes, advice])) from conflict
    if before == after:
        print(f"unchanged: {after.name} is like that already")
        return
    print(_printable([f"Revised {after.name}. Its codebook is {after.codebook_version}."]))
    print(_printable(revising.differences(before, after)))
    now = standing(store, after)
    print(f"Labels that count: {sum(now.labels):,}. Kept, but superseded: {now.superseded:,}.")
    if after.superseded - before.superseded and (now.superseded or now.model):
        print(
            "The next refresh withdraws the model and the series of the earlier codebook. If the meaning is the "
            f"same, run `frus-threats constructs revise {after.name} --keep-labels`."
        )


def rename(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.models.following import rename_unless_pinned

    name = rename_unless_pinned(store, args.name, args.new_name, _author(args))
    print(f"It is now named {name}, with all its labels. The database has the new name after the next refresh.")


def retire(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.renaming import set_retired

    if not set_retired(store, args.name, _author(args), args.retired):
        print(f"unchanged: {args.name} is {'retired already' if args.retired else 'not retired'}")
    elif args.retired:
        print(f"Retired {args.name}. Its labels stay, and the next refresh withdraws its model and its series.")
        print("`frus-threats constructs restore` brings it back.")
    else:
        print(f"Restored {args.name}, with its labels. The next refresh trains on them.")


def _author(args: argparse.Namespace) -> str:
    return args.author or getpass.getuser()


def _read_codebook(path: Path) -> str:
    return decoded(read_bytes(path), path)


def _printable(lines: list[str]) -> str:
    """A colleague's codebook must not steer the terminal."""
    return "\n".join("\t".join(CONTROLS.sub(" ", part) for part in line.split("\t")) for line in lines)
