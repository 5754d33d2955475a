"""The page, put together from its sections."""

from datetime import UTC, datetime
from pathlib import Path

from frus_threats.models.following import outdated_results
from frus_threats.report import findings, measurements, model_card, paper
from frus_threats.report.gallery import Gallery
from frus_threats.report.templating import templates_in
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Record, Store
from frus_threats.store.query import read_once

# A section is a module with a TITLE, and `describe(files, figures)`, which returns what its template shows.
# The template is templates/<module>.html, and knows that as `section`.
SECTIONS = (findings, paper, model_card, measurements)
OFTEN_QUERIED = ("documents", "document_scores", "volumes", "volume_states")


def render(store: Store, records: list[Record]) -> tuple[str, dict[str, bytes]]:
    """The page, and the figures' files by name."""
    with store.connect(records) as files:
        read_once(files, *OFTEN_QUERIED)
        figures = Gallery(store, files)
        sections = [
            {"name": module.__name__.rpartition(".")[2], "title": module.TITLE, **module.describe(files, figures)}
            for module in SECTIONS
        ]
    templates = templates_in(Path(__file__).parent / "templates")
    notice = DEMO_NOTICE if store.settings.demo else None
    html = templates.get_template("page.html").render(
        sections=sections, notice=notice, outdated=outdated_results(store), written=datetime.now(UTC)
    )
    return html, figures.files()
