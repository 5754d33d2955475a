"""The pages without Airflow, which takes long to start. The cookie `user` stands in for its login."""

import html
import re

from fastapi import FastAPI, HTTPException, Request
from fastapi.testclient import TestClient

from frus_threats.store import Store
from frus_threats.web.app import create_app
from frus_threats.web.guards import User


def identify(request: Request):
    if "user" not in request.cookies:
        raise HTTPException(401, "Not authenticated")
    return User(request.cookies["user"], may_write=request.cookies["user"] != "viewer")


def mounted(store=None):
    app = FastAPI()
    app.mount("/frus", create_app(store or Store(), identify))
    return app


def client_for(store, user="ada"):
    return TestClient(mounted(store), base_url="http://localhost/frus", cookies={"user": user} if user else None)


def offered(page):
    """The hidden fields of the labelling page's form."""
    fields = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', page.text)
    return {name: html.unescape(value) for name, value in fields}
