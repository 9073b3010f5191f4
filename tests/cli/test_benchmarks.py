"""The commands of docs/guides/speedometer.md, and the runs and rows that measures give."""

import gzip
import json
import re
import shlex

import tap
from cli import EXAMPLES, ROOT, ask, refusal, run

GUIDE = (ROOT / "docs" / "guides" / "speedometer.md").read_text()
PATTERNS = dict(re.findall(r"^    (\w+)='(.*)'$", GUIDE, re.M))
OLD = EXAMPLES / "benchmark-old.json.gz"


def expand(word):
    return EXAMPLES / word if word.endswith(".json.gz") else PATTERNS.get(word.removeprefix("$"), word)


COMMANDS = [list(map(expand, shlex.split(line))) for line in re.findall(r"^    backdraft-cli (.*)$", GUIDE, re.M)]
TOP, STEPS, TREE, BUILDS, BROWSERS = COMMANDS


def recorded_steps():
    """The milliseconds in each step, by the trace's own events."""
    trace = json.load(gzip.open(OLD))
    totals = {}
    for event in trace["traceEvents"]:
        if event["name"].endswith("sync") and event["ph"] in "be":
            totals[event["name"]] = totals.get(event["name"], 0) + event["ts"] * (1 if event["ph"] == "e" else -1)
    return {name: total / 1000 for name, total in totals.items()}


def groups(report):
    return {group["name"]: group for group in report["groups"]}


def test_the_guide_shows_what_its_commands_print():
    for words, table in zip((STEPS, BUILDS, BROWSERS), re.findall(r"```\n(.*?)```", GUIDE, re.S), strict=True):
        printed = [line.split() for line in run(*words).stdout.splitlines()]
        for line in table.splitlines():
            assert line.split() in printed, line


def test_the_steps_have_their_recorded_lengths():
    steps = recorded_steps()
    rows = ask(*STEPS)["summary"]

    assert {row["name"] for row in rows} == steps.keys() and len(steps) == 6
    assert all(row["count"] == 20 and abs(row["total_ms"] - steps[row["name"]]) < 0.01 for row in rows)


def test_only_measured_time_is_kept():
    report = ask(*TOP, "--limit", 0)

    assert 0.95 < report["total"] / 1e6 / sum(recorded_steps().values()) <= 1
    assert "sortEntries" in {row["name"] for row in report["functions"]}


def test_labels_name_the_work():
    names = {node["name"] for node in ask(*TREE)["nodes"]}

    assert {"JavaScript", "Style", "Layout", "Paint", "GC", "DOM"} <= names


def test_two_builds_differ_in_the_planted_step():
    report = ask(*BUILDS, "--limit", 0)
    rows = groups(report)

    assert report["runs"] == {"before": 20, "after": 20}
    assert {warning["code"] for warning in report["diagnostics"]} <= {"machine-slower"}
    assert rows["Ledger.AddingRows-sync"]["verdict"] == "slower"
    assert rows["suite-Notes"]["verdict"] == rows["Ledger.Sorting-sync"]["verdict"] == "noise"
    assert [name for name in rows if name.startswith("iteration")] == ["iteration-N"] and "Layout" not in rows

    steps = sum(row["after"] for name, row in rows.items() if name.startswith("Ledger."))
    assert abs(steps / rows["suite-Ledger"]["after"] - 1) < 0.02


def test_two_browsers_have_the_same_labels():
    report = ask(*BROWSERS)
    rows = groups(report)

    assert report["metric"] == "activity" and report["runs"] == {"before": 20, "after": 20}
    browsers, totals, *_ = report["warnings"]
    assert "different browsers" in browsers and "totals differ" in totals
    assert all(row["before"] > 0 and row["after"] > 0 for row in rows.values())
    for side in ("before", "after"):
        assert rows["Root (unaccounted / catch-all)"][side] < 0.1 * sum(row[side] for row in rows.values())


def test_a_listener_is_script_without_an_event_around_it(folder):
    def span(name, start, length):
        return {"name": name, "cat": "devtools.timeline", "ph": "X", "pid": 1, "tid": 1, "ts": start, "dur": length}

    def sampled(name, data):
        return {"name": name, "cat": "disabled-by-default-v8.cpu_profiler", "ph": "P", "id": "0x1", "pid": 1, "tid": 1, "ts": 1000, "args": {"data": data}}

    nodes = [
        {"id": 1, "callFrame": {"functionName": "(root)"}},
        {"id": 2, "parent": 1, "callFrame": {"functionName": "onInput", "url": "http://localhost/app.js", "lineNumber": 1}},
    ]
    chunk = {"cpuProfile": {"nodes": nodes, "samples": [2] * 9}, "timeDeltas": [1000] * 9}
    events = [span("RunTask", 1000, 10000), span("EventDispatch", 1000, 10000)]
    path = folder / "listener.json"
    path.write_text(json.dumps([*events, sampled("Profile", {"startTime": 1000}), sampled("ProfileChunk", chunk)]))
    rows = groups(ask("diff", path, path, "--labels", "chromium", "--by", "label"))

    assert rows["JavaScript"]["before"] >= 8e6 and rows["DOM"]["before"] <= 2e6


def test_an_expression_for_runs_must_be_valid_and_match():
    assert "no runs" in refusal("diff", OLD, OLD, "--split-runs", "marker:/^round-/")
    assert "no runs" in refusal("diff", OLD, OLD, "--split-runs", "marker:iteration")
    assert "regular expression" in refusal("diff", OLD, OLD, "--split-runs", "marker:/(/")


tap.main()
