"""`frus-threats status`, which `run` also ends with."""

import argparse
import textwrap

from frus_threats.cli.text_table import print_table
from frus_threats.collections import is_own
from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store
from frus_threats.store.datasets import CHOSEN, IN_USE, LABELS, MODELS, PAPER_CV, SEALED

MOST_NAMED = 3


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("status", help="show what is loaded, stale or set aside, and the latest results")
    parser.add_argument("--all", action="store_true", help="name every missing volume, and not just the first few")
    parser.set_defaults(handler=lambda args, store: print_status(store, in_full=args.all))


def print_status(store: Store, *, in_full: bool = False) -> None:
    from frus_threats.publishing.status import summarise

    status = summarise(store)
    if status.unreadable:
        raise FrusError(status.unreadable)
    if store.settings.demo:
        print(DEMO_NOTICE)
    print(f"Home: {store.home}\n")
    if not status.volumes:
        print("Nothing is loaded yet. Start with `frus-threats run`.")
        return
    absent = [each.name for each in status.collections if each.has_run and each.missing and not each.volumes]
    print_table(
        ["collection", "volumes", "documents", "sentences", "not in source"],
        [
            [each.name, len(each.volumes), each.documents, each.sentences, len(each.missing)]
            for each in status.collections
            if each.has_run and each.name not in absent
        ]
        + [
            [
                "all loaded",
                sum(bool(each.documents) for each in status.volumes),
                sum(each.documents for each in status.volumes),
                sum(each.sentences for each in status.volumes),
                None,
            ]
        ],
    )
    print()
    _print_list("Not run yet", [each.name for each in status.collections if not each.has_run])
    _print_list("No volume in the source", absent)
    for collection in status.collections:
        missing = collection.missing if collection.volumes else []
        _print_list(f"Not in the source, of {collection.name}", _first_few(missing, in_full))
    _print_list("No documents yet", [each.volume for each in status.volumes if each.state == "no_documents"])
    _print_list("Withdrawn from the source, and kept", [v.volume for v in status.volumes if v.state == "withdrawn"])
    _print_list("Warnings, in the table `checks`", [each.volume for each in status.volumes if each.warnings])
    for each in status.volumes:
        if each.state == "set_aside":
            print(f"Set aside: {each.volume}{', whose last good version stays' * bool(each.documents)}. {each.reason}")
    for line in status.faults:
        print(f"In {line}")
    for line in (*status.stale, *_outdated(store)):
        print(f"Stale: {line}")
    _print_results(store, in_full, has_frus=any(each.documents and not is_own(each.volume) for each in status.volumes))


def _outdated(store: Store) -> list[str]:
    from frus_threats.models.following import outdated_results

    try:
        return list(outdated_results(store).values())
    except FrusError as error:
        # A lost journal is when `status` is needed most.
        return [str(error)]


def _print_results(store: Store, in_full: bool, *, has_frus: bool) -> None:
    if (labels := LABELS.get(store)) and not has_frus:
        # The default labels are all of FRUS, and are no news to someone who has only their own documents.
        print(f"\nLabels of your documents, counted once for each construct: {labels.info['attached']:,}.")
        _print_list("Labelled volumes that are not loaded", [*filter(is_own, labels.info["missing_volumes"])])
    elif labels:
        counts = "{attached:,} attach to a sentence, and {unattached:,} do not".format(**labels.info)
        print(f"\nLabels, counted once for each construct: {counts}.")
        _print_list("Labelled volumes that are not loaded", _first_few(labels.info["missing_volumes"], in_full))
    if (record := PAPER_CV.get(store)) and (paper := record.info):
        kinds = " and ".join("model-labelled" if kind == "model" else "people's" for kind in paper["coder_kinds"])
        print(f"\nThe paper's models, 10 folds, on {paper['labels']:,} {kinds} sentences of {paper['collection']}:")
        metrics = ["accuracy", "precision", "recall", "f1"]
        rows = [[model, *(_rounded(values[name]) for name in metrics)] for model, values in paper["metrics"].items()]
        print_table(["model", *metrics], rows)
    if models := model_lines(store):
        print("", *models, sep="\n")


def model_lines(store: Store) -> list[str]:
    in_use, chosen, sealed = IN_USE.get(store), CHOSEN.get(store), SEALED.get(store)
    if not (model := in_use and MODELS.get(store, in_use.key)):
        return []
    measured = sealed.info["constructs"] if sealed and sealed.info["model_id"] == model.key else {}
    lines = [f"Model in use: {model.key}{' (pinned)' if chosen and chosen.info['pinned'] else ''}"]
    for construct, decision in model.info["decisions"].items():
        line = f"  {construct}: {'cascade' if construct in model.info['encoders'] else 'linear'}"
        if decision != "accepted":
            line += f", {decision}"
        if found := measured.get(construct):
            line += ", F1 {f1:.2f} ({low:.2f}-{high:.2f}) on {labels:,} sealed labels, {positives:,} positive".format(
                **found
            )
        lines.append(line)
    return lines


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)


def _first_few(volumes: list[str], in_full: bool) -> list[str]:
    if in_full or len(volumes) <= MOST_NAMED + 1:
        return volumes
    return [*volumes[:MOST_NAMED], f"and {len(volumes) - MOST_NAMED} more (see `status --all`)"]


def _print_list(heading: str, names: list[str]) -> None:
    if names:
        print(textwrap.fill(f"{heading}: {', '.join(names)}", 110, subsequent_indent="  ", break_on_hyphens=False))
