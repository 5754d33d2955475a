"""The users of the Airflow UI, and their passwords."""

import json
import os
import re
import secrets
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.store import write_whole

USER = re.compile(r"([\w.@-]+):(admin|op|user|viewer)")


def users() -> dict[str, str]:
    """Roles by name: admin, and those that FRUS_USERS adds."""
    roles = {"admin": "admin"}
    for entry in filter(None, os.environ.get("FRUS_USERS", "").replace(" ", "").split(",")):
        if not (user := USER.fullmatch(entry)):
            raise FrusError(f"FRUS_USERS has {entry!r}. Write name:role, with a role of admin, op, user or viewer.")
        roles[user[1]] = user[2]
    return roles


def write_passwords(file: Path) -> None:
    """Airflow would otherwise make a file that everyone can read, and print the passwords in its log."""
    passwords = json.loads(file.read_bytes()) if file.exists() else {}
    passwords = {name: secrets.token_urlsafe(15) for name in users()} | passwords
    write_whole(file, json.dumps(passwords, indent=2).encode() + b"\n", mode=0o600)


if __name__ == "__main__":
    write_passwords(Path(os.environ["AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE"]))
