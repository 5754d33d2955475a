"""docs/benchmarks.md, from its template and the parts' files. Every measured figure in it comes from those."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from aims import AIMS, Rows
from figures import rounded
from jinja2 import StrictUndefined, Template
from runner import HERE, Runner

WORDS = {"cpu": "CPU", "gb": "GB", "mb": "MB", "p95": "95th percentile,"}


def render(runner: Runner) -> str:
    results = {part.name: runner.result(part.name) for part in runner.parts}
    ran = {name: result for name, result in results.items() if result}
    rows = {name: result["rows"] for name, result in ran.items() if not result["failed"]}
    log = [
        [f"`{name}`", own["day"], f"`{own['code']}`", f"{own['minutes']:.1f}", f"{own['busy']:.0f}%"]
        for name, own in ran.items()
        if name in rows
    ]
    # A machine's speed drifts, so the ratio to the release needs both parts from one run.
    is_paired = len({ran[name]["code"] for name in ("small", "release") if name in ran}) == 1
    judged = {name: own for name, own in rows.items() if is_paired or name != "release"}
    template = Template((HERE / "benchmarks.md.jinja").read_text(), undefined=StrictUndefined, trim_blocks=True)
    return (
        template.render(
            tables=partial(tables, rows),
            aims=markdown(["What", "Aim", "Measured", "Met"], (aim.row(judged) for aim in AIMS)),
            log=markdown(["Part", "Day", "Code", "Minutes", "Cores busy before it"], log),
            machines=" or ".join(dict.fromkeys(ran[name]["machine"] for name in rows)) or "none yet",
            minutes=sum(ran[name]["minutes"] for name in rows),
            code=runner.code,
            failed=[name for name in ran if name not in rows],
            not_run=[name for name in results if name not in ran],
            earlier=[name for name in rows if not runner.is_done(name)],
        ).rstrip()
        + "\n"
    )


def tables(rows: Rows, head: str, parts: dict[str, str], only: str = "") -> str:
    """The rows of some parts side by side, under the parts' titles. Rows with other columns get a table of their own.

    `only` is a pattern for their labels.
    """
    kinds: dict[tuple[str, ...], dict[str, dict[str, dict[str, float]]]] = defaultdict(lambda: defaultdict(dict))
    for part, title in parts.items():
        for label, row in rows.get(part, {}).items():
            if re.match(only, label):
                kinds[tuple(row)][label][title] = row
    found = []
    for names, labelled in kinds.items():
        titles = dict.fromkeys(title for by_title in labelled.values() for title in by_title)
        columns = [(title, name) for title in titles for name in names]
        body = [
            [_capital(label), *(rounded(row[title][name]) if title in row else "" for title, name in columns)]
            for label, row in labelled.items()
        ]
        found.append(markdown([head, *(_heading(*column) for column in columns)], body))
    return "\n\n".join(found) or "Not measured."


def markdown(head: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cell.replace('|', r'\|') for cell in row)} |" for row in [head, *body]]
    return "\n".join([lines[0], "|" + "---|" * len(head), *lines[1:]])


def _heading(title: str, name: str) -> str:
    words = " ".join(WORDS.get(word, word) for word in name.split("_"))
    return _capital(f"{title}: {words}" if title else words)


def _capital(text: str) -> str:
    return text if text.startswith("spaCy") else text[:1].upper() + text[1:]
