"""Templates, and the ways in which they write addresses, numbers and dates."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import code_version

STATIC = {file.name: file for file in (Path(__file__).parent / "static").iterdir()}
MISSING = "–"

# Users write codebooks, so their HTML stays text, and they can neither link to nor load anything.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link", "autolink"])


def address(request: Request, *path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    steps = "/".join(quote(step, safe="") for step in path)
    return f"{request.scope['root_path']}/{steps}{'?' if given else ''}{given}"


def render(request: Request, template: str, values: Mapping[str, Any], status: int = 200) -> HTMLResponse:
    html = TEMPLATES.get_template(template).render(
        url=partial(address, request),
        airflow=request.scope["root_path"].rpartition("/")[0],
        user=getattr(request.state, "visitor", None),
        notice=DEMO_NOTICE if request.app.state.store.settings.demo else None,
        **values,
    )
    return HTMLResponse(html, status)


def day(value: date | None) -> str:
    return f"{value.day} {value:%b %Y}" if value else "undated"


def _moment(value: datetime | str) -> str:
    moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    return f"{day(moment)}, {moment:%H:%M} UTC"


def _number(value: float | None, digits: int = 0) -> str:
    return MISSING if value is None or value != value else f"{value:,.{digits}f}"


def percent(value: float | None, digits: int = 1) -> str:
    return MISSING if value is None else f"{value:.{digits}%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals["static_version"] = code_version("web/static/*")
TEMPLATES.filters.update(
    day=day,
    moment=_moment,
    number=_number,
    percent=percent,
    counted=counted,
    spaced=lambda name: name.replace("_", " "),
    markdown=lambda text: Markup(_MARKDOWN.render(text)),
    markdown_line=lambda text: Markup(_MARKDOWN.renderInline(text)),
)
