"""Where the pages meet Airflow. Every Airflow process imports this file, so the pages load at their first request.

`frus-threats up` makes that request itself.
"""

import asyncio
import gc
from typing import TYPE_CHECKING, Annotated

if TYPE_CHECKING:
    from fastapi import FastAPI
    from starlette.types import Receive, Scope, Send

PREFIX = "/frus"


class Workbench:
    """The ASGI application that Airflow mounts."""

    def __init__(self) -> None:
        self._loading = asyncio.Lock()
        self._app: FastAPI | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._loading:
            self._app = self._app or await asyncio.to_thread(_load)
        await self._app(scope, receive, send)


def _load() -> FastAPI:
    from airflow.api_fastapi.app import get_auth_manager
    from airflow.api_fastapi.auth.managers.models.base_user import BaseUser
    from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity, DagDetails
    from airflow.api_fastapi.core_api.security import get_user
    from fastapi import Depends

    from frus_threats.store import Store
    from frus_threats.web.app import create_app
    from frus_threats.web.guards import MayNotRead, User
    from frus_threats.web.read_ahead import keep_ready

    def identify(user: Annotated[BaseUser, Depends(get_user)]) -> User:
        """Whoever may see the runs of refresh_models may read, and whoever may start one may write."""

        def may(method: str) -> bool:
            return get_auth_manager().is_authorized_dag(
                method=method, access_entity=DagAccessEntity.RUN, details=DagDetails(id="refresh_models"), user=user
            )

        if not may("GET"):
            raise MayNotRead
        return User(user.get_name(), may_write=may("POST"))

    store = Store()
    app = create_app(store, identify)
    keep_ready(store)
    # A large chart sets off the garbage collector, which would go through every object of Airflow's and our imports.
    gc.freeze()
    return app
