"""Other tools that read the same files. They are used if they are on PATH, and get no network."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from session import Cost

OFFLINE = ["unshare", "--map-root-user", "--net"]


def run_profiler_cli(session, path, folder):
    """It loads into a daemon, whose time and memory are what count."""
    env = {**os.environ, "PROFILER_CLI_SESSION_DIR": str(folder)}
    try:
        load, _ = session.run([*OFFLINE, "profiler-cli", "load", path], env=env)
        query, _ = session.run([*OFFLINE, "profiler-cli", "thread", "functions", "--limit", "20"], env=env)
        daemon = json.loads(next(folder.glob("*.json")).read_text())["pid"]
        peak_kib = Path(f"/proc/{daemon}/status").read_text().split("VmHWM:")[1].split()[0]
        return Cost(load.ms + query.ms, int(peak_kib) * 1024 / 1e6)
    finally:
        subprocess.run(["profiler-cli", "stop", "--all"], env=env, capture_output=True, check=False)


def run_samply(session, path, folder):
    command = [*OFFLINE, "samply", "import", path, "--save-only", "-o", folder / "profile.json"]
    return session.run(command)[0]


PEERS = {b"{": ("profiler-cli", run_profiler_cli), b"PERFILE2": ("samply", run_samply)}


def measure_peer(session, path):
    """Return a peer's name and cost, or None. The CPU time of a daemon is not known."""
    with path.open("rb") as file:
        head = file.read(8)
    for magic, (name, run) in PEERS.items():
        if head.startswith(magic) and shutil.which(name) and not session.counts_cpu:
            with tempfile.TemporaryDirectory() as folder:
                return name, run(session, path, Path(folder))
    return None
