"""What every page is given: who asks, the data as it is now, and ways to answer."""

from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from frus_threats.labels.coding import QUEUES
from frus_threats.labels.constructs import construct_names
from frus_threats.models.following import outdated_results
from frus_threats.publishing.status import Status, summarise
from frus_threats.settings import Settings
from frus_threats.store import Store
from frus_threats.store.datasets import COLLECTIONS
from frus_threats.store.snapshot import Snapshot, current_snapshot
from frus_threats.web.choices import recall, remember
from frus_threats.web.guards import MAX_FORM_BYTES, User
from frus_threats.web.rendering import address, render


class _PageContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.user: User = request.state.visitor
        self.store: Store = request.app.state.store
        self.snapshot: Snapshot = current_snapshot(self.store)
        self.constructs: list[str] = list(construct_names(self.store))
        loaded = self.snapshot.remember(
            "collections", lambda: [*filter(COLLECTIONS.holds, self.snapshot.records.values())]
        )
        # How many documents each has. One with none is nothing to choose.
        self.sizes = {each.name.partition("/")[2]: each.info["documents"] for each in loaded if each.info["documents"]}
        self.collections = [*self.sizes]
        recall(request, {"construct": self.constructs, "queue": list(QUEUES), "collection": self.collections})

    @cached_property
    def present_store(self) -> Store:
        """A command may have named another collections file since the server started."""
        return Store(Settings.load(self.store.home))

    @property
    def status(self) -> Status:
        return summarise(self.present_store, list(self.snapshot.records.values()))

    @cached_property
    def outdated(self) -> dict[str, str]:
        return outdated_results(self.store)

    def construct(self, name: str) -> str:
        if name not in self.constructs:
            raise HTTPException(404, f"No construct is named “{name}”.")
        return name

    def collection(self, name: str) -> str:
        if name not in self.collections:
            raise HTTPException(404, f"No collection named “{name}” is loaded.")
        return name

    def url(self, *path: str, **query: object) -> str:
        return address(self.request, *path, **query)

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        choices = {"constructs": self.constructs, "collections": self.collections}
        values["outdated_results"] = lambda: self.outdated
        return remember(self.request, render(self.request, template, choices | values, status))

    def redirect(self, *path: str, **query: object) -> Response:
        return RedirectResponse(self.url(*path, **query), 303)


async def _form(request: Request) -> dict[str, str]:
    """Read here because FastAPI would read a declared form before it runs the guards."""
    form = await request.form(max_files=0, max_fields=50, max_part_size=MAX_FORM_BYTES)
    return {name: str(value) for name, value in form.items()}


PageContext = Annotated[_PageContext, Depends(_PageContext)]
Form = Annotated[dict[str, str], Depends(_form)]
