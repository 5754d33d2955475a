"""The FastAPI application: its routes, its guards and its error pages."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, RedirectResponse
from starlette.exceptions import HTTPException

from frus_threats.errors import FrusError
from frus_threats.store import Store
from frus_threats.web.guards import SECURITY_HEADERS, MayNotRead, User, check_write
from frus_threats.web.pages import (
    agreement,
    auto,
    constructs,
    correction,
    document,
    figure,
    label,
    models,
    overview,
    search,
    status,
)
from frus_threats.web.rendering import STATIC, login_address, render

PAGES = (overview, figure, search, document, correction, label, agreement, constructs, auto, models, status)


def create_app(store: Store, identify: Callable[..., User]) -> FastAPI:
    """`identify` is a FastAPI dependency that returns the logged-in user, or raises."""

    async def admit(request: Request, user: Annotated[User, Depends(identify)]) -> None:
        request.state.visitor = user
        if request.method != "GET":
            check_write(request, user)

    app = FastAPI(dependencies=[Depends(admit)], openapi_url=None, redirect_slashes=False)
    app.state.store = store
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
    # static/saving.js sends forms, and a script cannot read where a redirect leads without following it.
    if response.status_code == 303 and "x-saving" in request.headers:
        response = Response(status_code=204, headers={"Location": response.headers["location"]})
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
    if hasattr(request.state, "visitor"):
        return render(request, "error.html", {"code": code, "message": message}, code)
    # Airflow answers 403 to a login that has been revoked.
    if code in (401, 403) and not isinstance(error, MayNotRead):
        code = 401
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            return RedirectResponse(login_address(request), 303)
    return render(request, "refused.html", {"code": code, "message": message}, code)
