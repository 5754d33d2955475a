"""Templates, and the ways in which they write addresses, numbers and dates."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from markdown_it import MarkdownIt
from markupsafe import Markup

from frus_threats.report.templating import templates_in
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import code_version
from frus_threats.web.choices import remembered

STATIC = {file.name: file for file in (Path(__file__).parent / "static").iterdir()}

# Users write codebooks, so their HTML stays text, and they can neither link to nor load anything.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link", "autolink"])


def address(request: Request, *path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")})
    steps = "/".join(quote(step, safe="") for step in path)
    return f"{request.scope['root_path']}/{steps}{'?' if given else ''}{given}"


def airflow_address(request: Request) -> str:
    return request.scope["root_path"].rpartition("/")[0]


def login_address(request: Request) -> str:
    """Airflow's login, which leads back to the page that was asked for."""
    page = request.url.path + (f"?{request.url.query}" if request.url.query else "")
    back = urlencode({"next": page if request.method == "GET" else address(request)})
    return f"{airflow_address(request)}/api/v2/auth/login?{back}"


def render(request: Request, template: str, values: Mapping[str, Any], status: int = 200) -> HTMLResponse:
    html = TEMPLATES.get_template(template).render(
        url=partial(address, request),
        airflow=airflow_address(request),
        login=login_address(request),
        remembered=remembered(request),
        user=getattr(request.state, "visitor", None),
        notice=DEMO_NOTICE if request.app.state.store.settings.demo else None,
        **values,
    )
    return HTMLResponse(html, status)


def day(value: date | None) -> str:
    return f"{value.day} {value:%b %Y}" if value else "undated"


def _dated(paper: Mapping[str, Any]) -> str:
    """As much of its date as is known."""
    vague = {"year": "%Y", "month": "%B %Y"}.get(paper["date_precision"])
    return paper["date"].strftime(vague) if vague else day(paper["date"])


def _moment(value: datetime | str) -> str:
    moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    return f"{day(moment)}, {moment:%H:%M} UTC"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


TEMPLATES = templates_in(Path(__file__).parent / "templates")
TEMPLATES.globals["static_version"] = code_version("web/static/*")
TEMPLATES.filters.update(
    dated=_dated,
    moment=_moment,
    counted=counted,
    spaced=lambda name: name.replace("_", " "),
    markdown=lambda text: Markup(_MARKDOWN.render(text)),
    markdown_line=lambda text: Markup(_MARKDOWN.renderInline(text)),
)
