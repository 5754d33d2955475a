"""The `frus-threats` command. Each handler imports what it needs, so that the quick commands start quickly."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

from frus_threats.cli import constructs, doctor, estimate, figure, labels, outputs, pipeline, query, score, status
from frus_threats.errors import FrusError, NotMadeYet
from frus_threats.parallel import collect_garbage_rarely, limit_native_threads
from frus_threats.progress import heartbeat
from frus_threats.settings import Settings
from frus_threats.store import Store
from frus_threats.store.integrity import naming_damage

ENVIRONMENT = """environment:
  FRUS_HOME         the home: the folder for all data and results (default: ~/frus-data)
  FRUS_SOURCE       github (default), site, or a folder of <volume>.xml or .xml.xz files; the home remembers it
  FRUS_COLLECTIONS  a file of your own collections, or none; the home remembers it
  FRUS_ENCODER      the encoder to fine-tune, as name@revision on the model hub, or a folder
  FRUS_LLM_URL      the OpenAI-compatible endpoint for `labels auto`, with FRUS_LLM_MODEL and FRUS_LLM_KEY"""


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="frus-threats",
        description="Measure threat in the Foreign Relations of the United States, or in your own documents.\n"
        "Start with `run`, and then ask with `estimate` or `figure`.",
        epilog=ENVIRONMENT,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--demo", action="store_true", help="try the command on a small invented corpus, in $FRUS_HOME/demo"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (pipeline, status, query, estimate, figure, score, constructs, labels, outputs, doctor):
        module.add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        limit_native_threads()
        collect_garbage_rarely()
        store = Store(_settings(args.demo))
        # These two report by themselves.
        quiet = args.handler in (pipeline.run, pipeline.up)
        with (
            naming_damage(store),
            nullcontext() if quiet else heartbeat("frus-threats", partial(print, file=sys.stderr)),
        ):
            return _handle(args, store)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (FrusError, OSError) as error:
        print(f"frus-threats: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _handle(args: argparse.Namespace, store: Store) -> int:
    try:
        return args.handler(args, store) or 0
    except NotMadeYet as lack:
        if pipeline.is_running(store):
            raise FrusError(f"{lack.lacking} A run is under way: try again when it has ended.") from lack
        raise


def _settings(demo: bool) -> Settings:
    settings = Settings.load()
    if not demo or settings.demo:
        return settings
    from frus_threats.demo import make_demo_home

    make_demo_home(settings.home / "demo")
    return Settings.load(settings.home / "demo")
