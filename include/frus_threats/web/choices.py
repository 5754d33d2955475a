"""The construct, queue and collection that a user last chose, so that the top bar leads back to the same work."""

from urllib.parse import parse_qsl, urlencode

from fastapi import Request, Response

COOKIE = "frus_choices"
LABELLING = ("queue", "collection")


def recall(request: Request, valid: dict[str, list[str]]) -> None:
    """The address outranks the cookie. A collection chosen for a search or a figure is not one to label in."""
    query = request.query_params
    named = {"construct": query.get("construct") or request.path_params.get("name")}
    if request.url.path.removeprefix(request.scope["root_path"]).startswith("/label"):
        named |= {name: query.get(name) for name in LABELLING}
    chosen = dict(parse_qsl(request.cookies.get(COOKIE, "")))
    chosen |= {name: value for name, value in named.items() if value is not None}
    request.state.choices = {name: value for name, value in chosen.items() if value in valid.get(name, ())}


def remembered(request: Request) -> dict[str, str]:
    return getattr(request.state, "choices", {})


def remember(request: Request, response: Response) -> Response:
    response.set_cookie(COOKIE, urlencode(remembered(request)), path=request.scope["root_path"] or "/", httponly=True)
    return response
