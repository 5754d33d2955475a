"""Nothing leaves the machine."""

import os
import shutil
import subprocess
import sys

import pytest

SWITCHES = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "GX_ANALYTICS_ENABLED": "false"}
OWN_NETWORK = ["unshare", "--map-root-user", "--net"]
# The namespace has no route, not even to loopback, so the kernel counts every try to connect or to look up a name.
COUNTED_RUN = """
import os, socket, subprocess, sys
import frus_threats
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

def tries():
    names, values = (line.split() for line in open("/proc/net/snmp") if line.startswith("Ip:"))
    six = dict(map(str.split, open("/proc/net/snmp6"))) if os.path.exists("/proc/net/snmp6") else {}
    return int(values[names.index("OutNoRoutes")]) + int(six.get("Ip6OutNoRoutes", 0))

socket.socket().connect_ex(("127.0.0.1", 9))
control = tries()
subprocess.run([sys.executable, "-m", "frus_threats.cli", "run"], check=True, capture_output=True)
import onnxruntime
frus_threats.score(["They may close the strait by force."])
print(control, tries() - control)
"""


def without_switches(**more):
    return {name: value for name, value in os.environ.items() if name not in SWITCHES} | more


def test_importing_the_package_turns_telemetry_off_before_any_library_loads():
    show = f"import os, sys, frus_threats; print([*map(os.getenv, {[*SWITCHES]})], 'onnxruntime' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", show], env=without_switches(), text=True)
        == f"{[*SWITCHES.values()]} False\n"
    )


def test_a_run_on_a_folder_tries_no_connection(refreshed_store):
    if not shutil.which("unshare") or subprocess.run([*OWN_NETWORK, "true"]).returncode:
        pytest.skip("needs the right to make a network namespace")
    for name in ("states/demo1961-62v04", "corpus/demo1961-62v04", "report"):
        refreshed_store.remove(name)
    for name in [*refreshed_store.records("scores"), *refreshed_store.records("encoded")]:
        if name.endswith("demo1961-62v04"):
            refreshed_store.remove(name)
    environment = without_switches(FRUS_HOME=str(refreshed_store.home))
    found = subprocess.check_output([*OWN_NETWORK, sys.executable, "-c", COUNTED_RUN], env=environment, text=True)
    assert found.split() == ["1", "0"]
