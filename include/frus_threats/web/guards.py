"""Who may do what. The app runs these before every route."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

MAX_FORM_BYTES = 1_000_000
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; frame-ancestors 'self'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class User:
    name: str
    may_write: bool


class MayNotRead(HTTPException):
    """For a user who is logged in, and whom a new login would not help."""

    def __init__(self) -> None:
        super().__init__(403, "Your Airflow role may not see the runs of refresh_models.")


def check_write(request: Request, user: User) -> None:
    if not user.may_write:
        raise HTTPException(403, f"{user.name} may read but not write. Writing needs Airflow's User role.")
    # Another port of the same host is another origin, but gets the login cookie all the same.
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    from_here = site == "same-origin" if site else origin is None or urlsplit(origin).netloc == request.url.netloc
    if not from_here:
        raise HTTPException(403, "This form was sent from another site, and was not accepted.")
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > MAX_FORM_BYTES:
        raise HTTPException(413, f"A form must state its length, of at most {MAX_FORM_BYTES:,} bytes.")
