"""The page, put together from its sections."""

from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from frus_threats.report import formats, measurements, model_card, paper
from frus_threats.report.figures import Figures
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Record, Store

# A section is a module with a TITLE, and `describe(files, figures)`, which returns what its template shows.
# The template is templates/<module>.html, and knows that as `section`.
SECTIONS = (paper, model_card, measurements)


def render(store: Store, records: list[Record]) -> tuple[str, dict[str, bytes]]:
    """The page, and the figures' files by name."""
    figures = Figures(store.settings.demo)
    with store.connect(records) as files:
        sections = [
            {"name": module.__name__.rpartition(".")[2], "title": module.TITLE, **module.describe(files, figures)}
            for module in SECTIONS
        ]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=formats.number, percent=formats.percent, interval=formats.interval)
    notice = DEMO_NOTICE if store.settings.demo else None
    html = templates.get_template("page.html").render(sections=sections, notice=notice, written=datetime.now(UTC))
    return html, figures.files
