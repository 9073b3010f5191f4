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


def browser(n_draws=30, first_tid=1):
    """The text of a Gecko profile on which the window chooses a thread, frames and idle samples.

    Each of four threads has a sample a millisecond: busy ones below eight frames of the engine, and
    then 20 idle ones. Only "Page" runs a script, which is `draw`; the others spend 50 in `work`.
    """

    def table(columns, rows):
        return {"schema": {name: i for i, name in enumerate(columns)}, "data": rows}

    def thread(tid, name, leaf, n_busy):
        names = [f"engine{depth}" for depth in range(8)] + [leaf, "wait"]
        return {
            "name": name,
            "pid": 1,
            "tid": tid,
            "stringTable": names,
            "frameTable": table(["location", "category"], [[i, int(i == 9)] for i in range(10)]),
            "stackTable": table(["prefix", "frame"], [[i - 1 if i % 9 else None, i] for i in range(10)]),
            "samples": table(["stack", "time"], [[8 if ms < n_busy else 9, ms] for ms in range(n_busy + 20)]),
        }

    threads = [(name, "work", 50) for name in ("Main", "Socket", "Timer")]
    threads.append(("Page", "draw (https://example.org/app.js:3:1)", n_draws))
    categories = [{"name": "Other", "color": "grey"}, {"name": "Idle", "color": "transparent"}]
    return json.dumps(
        {
            "meta": {"version": 27, "interval": 1, "startTime": 0, "categories": categories},
            "libs": [],
            "threads": [thread(tid, *facts) for tid, facts in enumerate(threads, first_tid)],
        }
    )
