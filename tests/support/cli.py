"""Runs backdraft-cli for tests, and writes small profiles for it to read."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "data" / "examples"
FIXTURES = ROOT / "tests" / "fixtures"
PROGRAM = os.environ.get("BACKDRAFT_CLI", str(ROOT / "build" / "backdraft-cli"))
TIMEOUT_S = 60


def run(*words, stdin="", status=0, env=None, stdout=subprocess.PIPE):
    """Run the program, insist on its exit status, and return the result with its output as text."""
    done = subprocess.run(
        [PROGRAM, *map(str, words)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env={**os.environ, **(env or {})},
        timeout=TIMEOUT_S,
        check=False,
    )
    done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
    assert done.returncode == status, f"{words} ended with {done.returncode}: {done.stderr}"
    return done


def ask(*words, **options):
    """Return a command's JSON answer."""
    return json.loads(run(*words, "--json", **options).stdout)


def refusal(*words, status=2, **options):
    """Return the message of a command that must fail without any output."""
    done = run(*words, status=status, **options)
    assert done.stdout == "", done.stdout
    assert done.stderr.startswith("backdraft-cli: "), done.stderr
    return done.stderr


def costs(*words, **options):
    """Return {name: (self, total)} for all functions, no two of which may share a name."""
    functions = ask("top", *words, "--limit", 0, **options)["functions"]
    by_name = {row["name"]: (row["self"], row["total"]) for row in functions}
    assert len(by_name) == len(functions), "there are namesakes; use ask()"
    return by_name


def span(name, start_ms, duration_ms, pid=1, tid=1):
    """A complete event for trace()."""
    times = {"ts": start_ms * 1000, "dur": duration_ms * 1000}
    return {"ph": "X", "name": name, "cat": "test", "pid": pid, "tid": tid, **times}


def naming(kind, name, pid=1, tid=1):
    """An event for trace() that names a "thread" or a "process"."""
    return {"ph": "M", "name": f"{kind}_name", "pid": pid, "tid": tid, "args": {"name": name}}


def trace(*events):
    """The text of a Chrome trace."""
    return json.dumps({"traceEvents": events})
