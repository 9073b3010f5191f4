"""Other tools that read the same files. They are used if they are on PATH, and get no network."""

import os
import shutil
import tempfile
from pathlib import Path

from session import Cost

OFFLINE = ["unshare", "--map-root-user", "--net"]

# In place of the default, which is Mozilla's. Nothing listens in a new network namespace.
NO_SERVER = "http://127.0.0.1:9"

# profiler-cli loads into a daemon. In a namespace of its own, that ends with the script.
PROFILER_CLI_SCRIPT = f"""
date +%s%N
profiler-cli load "$1" --symbol-server {NO_SERVER} >&2
profiler-cli thread functions --limit 20 >/dev/null
date +%s%N
cat /proc/[0-9]*/status | sed -n 's/^VmHWM:\\(.*\\)kB/\\1/p'
"""


def run_profiler_cli(session, path, folder):
    env = {**os.environ, "PROFILER_CLI_SESSION_DIR": str(folder)}
    shell = [*OFFLINE, "--pid", "--fork", "--mount-proc", "sh", "-ec"]
    _, output = session.run([*shell, PROFILER_CLI_SCRIPT, "sh", path], env=env)
    start_ns, end_ns, *peaks_kib = map(int, output.split())
    return Cost((end_ns - start_ns) / 1e6, max(peaks_kib) * 1024 / 1e6)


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
