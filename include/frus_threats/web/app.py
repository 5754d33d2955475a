"""The FastAPI application: its routes, its guards and its error pages."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException

from frus_threats.errors import FrusError
from frus_threats.store import Store
from frus_threats.store.snapshot import Snapshots
from frus_threats.web.guards import SECURITY_HEADERS, User, check_write
from frus_threats.web.pages import (
    agreement,
    auto,
    constructs,
    correction,
    document,
    label,
    models,
    overview,
    search,
    status,
)
from frus_threats.web.rendering import STATIC, render

PAGES = (overview, search, document, correction, label, agreement, constructs, auto, models, status)


def create_app(store: Store, identify: Callable[..., User]) -> FastAPI:
    """`identify` is a FastAPI dependency that returns the logged-in user, or raises."""

    async def admit(request: Request, user: Annotated[User, Depends(identify)]) -> None:
        request.state.visitor = user
        if request.method != "GET":
            check_write(request, user)

    app = FastAPI(dependencies=[Depends(admit)], openapi_url=None, redirect_slashes=False)
    app.state.store = store
    app.state.snapshots = Snapshots(store)
    for page in PAGES:
        app.include_router(page.router)
    # A route rather than a mount, which would pass the guards by.
    app.get("/static/{name}")(_static_file)
    app.middleware("http")(_add_headers)
    for error in (HTTPException, RequestValidationError, FrusError):
        app.add_exception_handler(error, _error_page)
    return app


async def _static_file(name: str) -> Response:
    if name not in STATIC:
        raise HTTPException(404)
    return FileResponse(STATIC[name], headers={"Cache-Control": "private, max-age=86400"})


async def _add_headers(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await call_next(request)
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _error_page(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        code, message = 400, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
    else:
        code, message = 400, str(error)
    known = hasattr(request.state, "visitor")
    return render(request, "error.html" if known else "refused.html", {"code": code, "message": message}, code)
