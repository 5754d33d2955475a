"""`frus-threats labels auto`: a language model as coder."""

import argparse
import sys
from dataclasses import fields
from functools import partial

from frus_threats.cli import pipeline
from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store


def add_commands(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "auto",
        help="have your own language model label, and then train and measure",
        epilog="FRUS_LLM_URL, FRUS_LLM_MODEL and FRUS_LLM_KEY name an OpenAI-compatible endpoint. There is no default.",
    )
    add = parser.add_argument
    add("--construct", required=True, help="what is to be labelled")
    add(
        "--limit",
        type=int,
        required=True,
        metavar="N",
        help="how many sentences to label in all, counting earlier runs",
    )
    add("--collection", help="the collection to draw from (default: all)")
    add(
        "--volume",
        dest="volumes",
        action="append",
        default=[],
        help="draw from this volume, at random; may be repeated",
    )
    add("--random", type=int, metavar="N", help="how many of the limit are drawn at random (default: a third)")
    add("--seed", type=int, help="fixes the draw (default: a new one, which is recorded)")
    add("--parallel", type=int, default=4, metavar="N", help="requests at once (default: %(default)s)")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="the wait for each reply (default: %(default)s)")
    add("--dry-run", action="store_true", help="say how much text would go where, and send nothing")
    add("--yes", action="store_true", help="send without asking; a script with no terminal is never asked")
    add("--no-refresh", action="store_true", help="stop after labelling, and train nothing")
    add("--quick", action="store_true", help="refresh as `run --quick` does")
    parser.set_defaults(handler=auto)


def auto(args: argparse.Namespace, store: Store) -> int:
    from frus_threats.llm.endpoint import Endpoint
    from frus_threats.llm.plan import Request, make_plan, notice

    say = partial(print, flush=True)
    request = Request(**{field.name: getattr(args, field.name) for field in fields(Request)})
    plan = make_plan(store, Endpoint.from_environment(), request)
    if store.settings.demo:
        say(DEMO_NOTICE)
    say(*notice(store, plan), sep="\n")
    if args.dry_run:
        return 0
    if plan.sentences and not args.yes and sys.stdin and sys.stdin.isatty():
        say("Send them? [y/N] ", end="")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise FrusError("Nothing was sent.")

    from frus_threats.llm.loop import label

    say(label(store, plan, say))
    failed = not args.no_refresh and pipeline.run_once(store, {"refresh_models": {"quick": args.quick}})
    say(f"\nTo check the model's labels: frus-threats labels check sheet.xlsx --construct {plan.construct.name}")
    return int(failed)
