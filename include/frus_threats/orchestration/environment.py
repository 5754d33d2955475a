"""The settings of the Airflow that this product starts for itself."""

import base64
import os
import secrets
import sys
from pathlib import Path

from frus_threats.settings import SHIPPED, Settings
from frus_threats.store import write_whole


def airflow_environment(settings: Settings, airflow_home: Path) -> dict[str, str]:
    """This process's environment, less whatever points at an Airflow of the user's own."""
    airflow_home.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_secrets(airflow_home / "airflow.cfg")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")},
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
        # Absolute, since tasks do not run in the user's folder.
        "FRUS_HOME": str(settings.home),
        "FRUS_SOURCE": settings.source,
        "FRUS_COLLECTIONS": str(settings.collection_files[-1]) if settings.collection_files[1:] else "none",
        # The default asks a name server for this machine's name.
        "AIRFLOW__CORE__HOSTNAME_CALLABLE": "socket.gethostname",
        "AIRFLOW_HOME": str(airflow_home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(SHIPPED / "dags"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
    }


def write_secrets(config: Path) -> None:
    """Left to itself, Airflow writes absolute paths into this file, and the home could not be moved."""
    if not config.exists():
        text = (
            f"[core]\nfernet_key = {base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()}\n"
            f"[api]\nsecret_key = {secrets.token_hex(32)}\n"
            f"[api_auth]\njwt_secret = {secrets.token_hex(32)}\n"
        )
        write_whole(config, text.encode(), mode=0o600)
