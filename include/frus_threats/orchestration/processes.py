"""Child processes that do not outlive their owner."""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from frus_threats.store import write_whole

GRACE_SECONDS = 8


class Family:
    """Notes its members in a file, so that the next owner can end those that a killed one left behind."""

    def __init__(self, roll: Path) -> None:
        self._roll = roll
        self._members: set[psutil.Process] = set()
        self._children: list[subprocess.Popen[bytes]] = []
        for pid, started in json.loads(roll.read_bytes()) if roll.exists() else []:
            with suppress(psutil.NoSuchProcess):
                if (process := psutil.Process(pid)).create_time() == started:
                    self._members.add(process)
        self.stop()

    def start(self, command: list[str], environment: dict[str, str], log: Path) -> subprocess.Popen[bytes]:
        with log.open("ab") as output:
            # In a session of its own, so that Ctrl-C reaches the owner alone.
            child = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        self._children.append(child)
        self._members.add(psutil.Process(child.pid))
        self._write_roll()
        return child

    def take_roll(self) -> None:
        """Adds descendants while they can still be found: an orphan has no parent to find it by."""
        before = self._members
        found = set(before)
        for member in before:
            with suppress(psutil.NoSuchProcess):
                found.update(member.children())
        self._members = set(filter(_is_alive, found))
        if self._members != before:
            self._write_roll()

    def stop(self) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        asked: set[psutil.Process] = set()
        while self._members:
            known = None
            while known != self._members:
                known = self._members
                self.take_roll()
            for member in self._members:
                with suppress(psutil.NoSuchProcess):
                    if time.monotonic() > deadline:
                        member.kill()
                    elif member not in asked:
                        member.terminate()
            asked |= self._members
            time.sleep(0.1)
        for child in self._children:
            child.wait()
        self._roll.unlink(missing_ok=True)

    def _write_roll(self) -> None:
        # A full disk must not stop the server, or keep it from stopping.
        with suppress(OSError):
            write_whole(self._roll, json.dumps([(each.pid, each.create_time()) for each in self._members]).encode())


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
