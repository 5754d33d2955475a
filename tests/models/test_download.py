"""The hub's real client, Xet included, against a loopback hub."""

import json
import os
import subprocess
import sys

from sources.loopback import Handler, Server

REVISION = "1" * 40
FETCH = f"""
from frus_threats.models.encoder.recipe import CannotFineTune, Recipe
try:
    Recipe("some/encoder@{REVISION}").fetch()
except CannotFineTune as error:
    print(type(error.__cause__).__name__, error)
"""


def test_a_failed_xet_download_is_named(tmp_path, monkeypatch):
    def answer(handler):
        hub = handler.server.url
        handler.server.log.append(handler.path)
        file = {"type": "file", "path": "model.safetensors", "size": 9, "oid": "2" * 40}
        access = {"X-Xet-Cas-Url": hub, "X-Xet-Access-Token": "invented", "X-Xet-Token-Expiration": 2**32}
        stored = {"X-Repo-Commit": REVISION, "ETag": "3" * 64, "X-Linked-Size": 9, "X-Xet-Hash": "4" * 64}
        if "/resolve/" in handler.path:
            handler.answer(200, b"", stored | {"X-Xet-Refresh-Route": f"{hub}/token"})
        elif "token" in handler.path:
            handler.answer(200, b"{}", access)
        elif "/tree/" in handler.path:
            handler.answer(200, json.dumps([file]).encode())
        elif "/api/models/" in handler.path:
            handler.answer(200, json.dumps({"id": "some/encoder", "sha": REVISION}).encode())
        else:
            handler.answer(400)

    monkeypatch.setattr(Handler, "do_GET", answer)
    monkeypatch.setattr(Handler, "do_HEAD", answer, raising=False)
    with Server() as hub:
        environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        environment |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "HF_HUB_DISABLE_TELEMETRY": "1"}
        printed = subprocess.check_output([sys.executable, "-c", FETCH], env=environment, text=True, timeout=120)
    assert any("reconstruction" in path for path in hub.log)
    assert printed.startswith("RuntimeError some/encoder")
    assert "could not be fetched from the model hub" in printed
