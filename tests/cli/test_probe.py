"""Builds programs with the probe, runs them, and asks Backtrack for their chains."""

import itertools
import json
import os
import shutil
import subprocess

import tap
from cli import FIXTURES, ROOT, ask

PROBE = ROOT / "src" / "probe"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wcast-qual", "-Werror"]


def build(scratch, *sources, compiler="cc", flags=("-std=c11",)):
    """A source is a path, or the text that follows the #include."""
    if shutil.which(compiler) is None:
        raise tap.Skip(f"there is no {compiler}")
    paths = []
    for number, source in enumerate(sources):
        if isinstance(source, str):
            path = scratch / f"part{number}.c"
            path.write_text("#include <stdio.h>\n#include <backdraft-probe.h>\n" + source)
            source = path
        paths.append(source)
    program = scratch / "program"
    subprocess.run([compiler, *STRICT, *flags, "-pthread", f"-I{PROBE}", *paths, "-o", program], check=True)
    return program


def record(program, name="trace.json", **env):
    trace = program.with_name(name)
    subprocess.run([program], env={**os.environ, "BACKDRAFT_TRACE": str(trace), **env}, check=True, timeout=60)
    return trace


def main_of(body):
    return f"int main (void) {{ {body} return 0; }}\n"


def steps(path):
    return [step for step, _ in itertools.groupby((s["kind"], s["name"]) for s in path["segments"])]


def assert_example_chain(trace):
    path = ask("backtrack", trace, "--objective", "saved")
    segments = path["segments"]

    assert path["origin"]["name"] == "Ctrl+S"
    assert [s["kind"] for s in segments] == ["run", "queue", "run", "lock", "run", "io", "run", "queue", "run"]
    assert segments[0]["thread"] == segments[-1]["thread"] == "main"
    assert not any(s["inferred"] for s in segments)

    _, queue, job, lock, _, write, signaller, wake_up, _ = segments
    assert [(b["name"], b["related"]) for b in queue["blockers"]] == [("make thumbnail", False)]
    assert job["name"] == "save document" and "serialize" in job["functions"]
    assert lock["name"] == "index" and write["name"] == "write document"
    (holder,) = lock["blockers"]
    assert (holder["name"], holder["related"]) == ("rebuild index", True)
    assert {holder["thread"], job["thread"]} == {"worker 1", "worker 2"}
    assert "sort entries" in holder["functions"]
    assert (signaller["name"], signaller["tid"]) == ("save document", job["tid"])
    assert wake_up["name"] == "save finished"
    assert [part["name"] for part in path["sub_objectives"]] == ["serialized"]


def test_the_example_gives_its_chain(scratch):
    assert_example_chain(record(build(scratch, PROBE / "thread-pool.c")))


def test_a_file_of_version_1_still_does():
    assert_example_chain(FIXTURES / "probe-v1.json")


def test_requests_timeouts_and_earlier_inputs(scratch):
    body = """
        int condition;
        bd_probe_input_at ("key", 1);
        bd_probe_id request = bd_probe_request ("https://example.org/\\"a\\"\\n");
        bd_probe_response (request);
        bd_probe_condition_wait_begin (&condition, "retry");
        bd_probe_condition_wait_end ();
        bd_probe_objective ("shown");"""
    path = ask("backtrack", record(build(scratch, main_of(body))), "--objective", "shown")

    assert [kind for kind, _ in steps(path)] == ["queue", "run", "network", "run", "timer", "run"]
    assert ("network", 'https://example.org/"a"\n') in steps(path)
    assert ("timer", "retry") in steps(path)


def test_a_job_that_nobody_dispatched_has_no_origin(scratch):
    body = """
        bd_probe_input ("key");
        bd_probe_execute_begin (0, "stray");
        bd_probe_objective ("done");
        bd_probe_execute_end ();"""
    path = ask("backtrack", record(build(scratch, main_of(body))), "--objective", "done")

    assert path["origin"] is None
    assert steps(path) == [("run", "stray")]


def test_dropped_events_are_counted(scratch):
    body = """
        for (int round = 0; round < 2; round++) {
          bd_probe_scope_begin ("round");
          for (int i = 0; i < 1000; i++) bd_probe_objective ("step");
          bd_probe_scope_end ();
          if (round == 0) bd_probe_flush ();
        }"""
    trace = record(build(scratch, main_of(body)), BACKDRAFT_TRACE_KIB="4")
    events = json.loads(trace.read_text())["traceEvents"]
    n_dropped = 2002 - sum(event["name"] == "step" for event in events)

    assert [event["ph"] for event in events if event["ph"] in "BE"] == ["B", "E", "B", "E"]
    assert f"dropped {n_dropped} events" in "".join(ask("info", trace)["warnings"])


def test_files_of_c_plus_plus_share_one_trace(scratch):
    other = 'void finish (void) { bd_probe_objective ("done"); }\n'
    first = "void finish (void);\n" + main_of('bd_probe_input ("key"); finish ();')
    program = build(scratch, first, other, compiler="c++", flags=("-x", "c++", "-std=c++11", "-O2"))

    assert ask("backtrack", record(program), "--objective", "done")["origin"]["name"] == "key"


def test_a_forked_child_leaves_the_trace_alone(scratch):
    body = 'bd_probe_objective ("parent"); if (fork () == 0) bd_probe_objective ("child"); else wait (NULL);'
    record(build(scratch, "#include <sys/wait.h>\n" + main_of(body)), name="trace-%p.json")
    (trace,) = scratch.glob("trace-*")

    assert [e["name"] for e in json.loads(trace.read_text())["traceEvents"] if e["ph"] == "i"] == ["parent"]


def test_it_is_off_unless_asked_for(scratch):
    body = 'if (bd_probe_dispatch ("job") != 0) return 1;'
    record(build(scratch, main_of(body)), BACKDRAFT_TRACE="")
    record(build(scratch, main_of(body), flags=("-DBACKDRAFT_PROBE_DISABLED",)))

    assert not list(scratch.glob("trace*"))


tap.main()
