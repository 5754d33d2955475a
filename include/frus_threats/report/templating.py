"""Jinja as the report and the workbench both use it."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from frus_threats.report import formats


def templates_in(folder: Path) -> Environment:
    """Every value is escaped, and a name that is not given is an error."""
    templates = Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=formats.number, percent=formats.percent, interval=formats.interval)
    return templates
