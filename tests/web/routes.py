"""Every route of the app, so that a new one is tested without being listed."""

from frus_threats.web.app import PAGES
from frus_threats.web.rendering import STATIC

EXAMPLES = {"collection": "marenport", "volume": "demo1961v01", "document": "d1", "position": 1, "name": "threat"}


def paths(method):
    routes = [route for page in PAGES for route in page.router.routes if method in route.methods]
    files = [f"/static/{name}" for name in STATIC] if method == "GET" else []
    return [route.path.format(**EXAMPLES) for route in routes] + files
