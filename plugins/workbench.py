"""Registers the workbench with the Airflow UI."""

from airflow.plugins_manager import AirflowPlugin

from frus_threats.web.plugin import PREFIX, Workbench


class WorkbenchPlugin(AirflowPlugin):
    name = "frus_threats"
    fastapi_apps = ({"name": "FRUS threats", "app": Workbench(), "url_prefix": PREFIX},)
    external_views = (
        {
            "name": "FRUS",
            # Relative, so that it also holds where Airflow is served under a path.
            "href": f"{PREFIX.lstrip('/')}/",
            "url_route": "frus-threats",
            "destination": "nav",
            "nav_top_level": True,
        },
    )
