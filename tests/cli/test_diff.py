"""`diff`: matching, verdicts, runs, the check and the reports."""

import csv
import io
import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

import tap
from cli import EXAMPLES, PROGRAM, ask, refusal, run, span, trace

FOLDER = tempfile.TemporaryDirectory()


def save(text):
    descriptor, path = tempfile.mkstemp(dir=FOLDER.name)
    with open(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
    return path


def sampled(*functions, gaps_us=None):
    """A V8 profile in which main calls each (name, samples, url, line)."""
    def node(number, name, url="http://a/app.js", line=0):
        frame = {"functionName": name, "url": url, "lineNumber": line, "columnNumber": 4, "scriptId": "1"}
        return {"id": number, "callFrame": frame}

    leaves = [node(i + 3, name, *place) for i, (name, _, *place) in enumerate(functions)]
    samples = [i + 3 for i, function in enumerate(functions) for _ in range(function[1])]
    nodes = [{**node(1, "(root)", ""), "children": [2]},
             {**node(2, "main", "main.js"), "children": [leaf["id"] for leaf in leaves]}, *leaves]
    gaps = [(gaps_us or {}).get(name, 1000) for name, count, *_ in functions for _ in range(count)]
    return save(json.dumps({"nodes": nodes, "startTime": 0, "endTime": sum(gaps),
                            "samples": samples, "timeDeltas": [0, *gaps[:-1]]}))


def flagged(answer):
    return {row["name"]: row["verdict"] for row in answer["functions"] if row["verdict"] != "noise"}


def test_verdicts_and_the_check():
    a = sampled(("slow", 400), ("fast", 400), ("same", 1000), ("gone", 60), ("old", 200))
    b = sampled(("slow", 600), ("fast", 200), ("same", 1010), ("came", 500), ("new", 204), ("rare", 3))
    answer = ask("diff", a, b)
    assert flagged(answer) == {"slow": "slower", "fast": "faster", "gone": "removed", "came": "added",
                               "old": "renamed", "new": "renamed"}
    assert "beyond sampling noise" in run("diff", a, b).stdout
    assert flagged(ask("diff", a, b, "--threshold", "300ms")) == {"came": "added"}
    assert "came" in run("diff", "--fail-on-regression", a, b, status=1).stderr
    run("diff", a, b, "--fail-on-regression=30")
    run("diff", a, a, "--fail-on-regression")


def test_the_same_work_at_another_pace_is_no_change():
    a = sampled(("rank", 200), ("spin", 900))
    b = sampled(("rank", 800), ("spin", 900), gaps_us={"rank": 250})
    answer = ask("diff", a, b, "--fail-on-regression")
    assert (answer["unit"], answer["total"]["verdict"], flagged(answer)) == ("ns", "noise", {})
    assert not any("intervals" in warning for warning in answer["warnings"])
    warning = ask("diff", a, b, "--metric", "samples")["warnings"][0].replace("\xa0", " ")
    assert "intervals differ (999 µs in A, 646 µs in B)" in warning and "may be wrong" in warning
    assert "unit" in refusal("diff", a, b, "--threshold", 25)

    # The usual gap and the mean gap are the same on both sides.
    c = sampled(("rank", 400), ("spin", 200), ("rest", 3000), gaps_us={"rank": 500, "spin": 2000})
    d = sampled(("rank", 200), ("spin", 400), ("rest", 3000))
    assert flagged(ask("diff", d, c)) == {}
    assert "within spin" in ask("diff", d, c, "--metric", "samples")["warnings"][0]


def test_a_transform_may_name_what_only_one_side_has():
    a = sampled(("same", 300), ("gone", 200))
    b = sampled(("same", 300), ("came", 100))

    def totals(*options):
        total = ask("diff", a, b, "--metric", "samples", *options)["total"]
        return total["before"], total["after"]

    assert totals("--drop", "gone") == (300, 400)
    assert totals("--drop", "gone", "--drop", "came") == (300, 300)
    assert totals("--focus", "came") == (0, 100)
    assert totals("--focus-subtree", "main;gone") == (200, 0)
    assert flagged(ask("diff", a, b, "--merge", "gone", "--merge-node", "main;came")) == {"main": "faster"}
    assert "no function “nope”" in refusal("diff", a, b, "--drop", "nope")


def test_matches_survive_a_new_build():
    def build(root, digest, shift):
        bundle = f"{root}/app.{digest}.js"
        return sampled(("", 100, bundle, 10 + shift), ("", 300, bundle, 20 + shift),
                       ("init", 200, f"{root}/x/index.js", shift), ("init", 500, f"{root}/y/index.js"))

    answer = ask("diff", build("http://a:1/b1", "3f2a9c1b", 0), build("https://b:2/b2", "77e0d4aa", 10))
    assert len(answer["functions"]) == 5
    assert all(row["self"]["change"] == 0 for row in answer["functions"])


def test_subjects_of_spans_match_in_another_folder():
    def compile_in(folder, lengths_ms):
        includes = [{**span("Source", 100 * i, length), "cat": "Source", "args": {"detail": f"{folder}/{name}"}}
                    for i, (name, length) in enumerate(lengths_ms.items())]
        return save(trace(*includes))

    same = {f"part{i}.h": 1 for i in range(300)}
    before = compile_in("/old", {"grid.h": 20, "mesh_gone.h": 30, **same})
    after = compile_in("/new", {"grid.h": 50, "mesh_came.h": 10, **same})
    rows = ask("diff", before, after, "--limit", 0)["functions"]
    costs = {Path(row["file"]).name: (row["self"]["before"] / 1e6, row["self"]["after"] / 1e6) for row in rows}
    assert costs == {"grid.h": (20, 50), "mesh_gone.h": (30, 0), "mesh_came.h": (0, 10), **dict.fromkeys(same, (1, 1))}


def test_hashes_that_pass_for_words_break_no_match():
    def build(*files):
        return sampled(*((name, 100, file, line) for file, names in zip(files, (["", "f"], ["", "g"]))
                         for line, name in enumerate(names)))

    for before, after in (
        (["index-Bx-4kQ9z.js", "vendor_a1b2c.js"], ["index-dkfmNopq.js", "vendor_9f8e7.js"]),
        (["3f2a9c1b77.js", "0a1b2c3d4e.js"], ["99e0d4aa12.js", "5f6e7d8c9b.js"]),
        (["http://a/app.js#one", "b.js"], ["http://a/app.js#two", "b.js"]),
    ):
        answer = ask("diff", build(*before), build(*after))
        assert (answer["function_count"], flagged(answer)) == (5, {}), after
    assert ask("diff", build("cart.js"), build("menu.js"))["function_count"] == 5


def record(program, names, event="cpu-clock"):
    return save("".join(f"app 1 1.{i:06}: 250000 {event}:\n\t 10 {name}+0x1 (/bin/{program})\n\n"
                        for i, name in enumerate(names)))


def test_a_renamed_program_matches():
    assert ask("diff", record("app-old", "fghi"), record("app-new", "fghj"))["function_count"] == 5
    assert ask("diff", record("one", "fghi"), record("other", "fxyz"))["function_count"] == 8

    # A function that is new in the first run of B must not make the library a stranger in the next.
    before, after = ([record(*side) for _ in range(3)] for side in (("one", "fghi"), ("two", "fghj")))
    assert ask("diff", "--before", *before, "--after", *after)["function_count"] == 5


def test_a_lambda_matches_at_another_address():
    a, b = (record("java", [f"Cart$$Lambda${place}.run"]) for place in ("12/0x7f01", "14/0x80a2"))
    assert ask("diff", a, b)["function_count"] == 1


def test_samples_of_different_events_are_pointed_out():
    answer = ask("diff", record("app", "fg"), record("app", "fg", "page-faults"), "--metric", "samples")
    assert "A: Samples of cpu-clock. B: Samples of page-faults." in answer["warnings"][0]


def test_paths_and_collections():
    def page(blocked_ms, n_collections):
        """A timer is due at 13 ms, and a task that has nothing to do with it may be in its way."""
        def event(name, start_ms, duration_ms=0, category="devtools.timeline", **data):
            return {**span(name, start_ms, duration_ms), "ph": "X" if duration_ms else "I",
                    "cat": category, "args": {"data": {"frame": "F", **data}}}

        def task(start_ms, duration_ms, function):
            return [event("RunTask", start_ms, duration_ms),
                    event("FunctionCall", start_ms, duration_ms, functionName=function)]

        fire_ms = 13 + blocked_ms
        return save(trace(
            *task(1, 3, "start"), event("TimerInstall", 3, timerId=1, timeout=10),
            *(task(13, blocked_ms, "poll") if blocked_ms else []),
            *task(fire_ms, 4, "show"), event("TimerFire", fire_ms, 4, timerId=1),
            event("shown", fire_ms + 3, category="blink.user_timing"),
            *(span("MinorGC", 100 + 10 * i, 2) for i in range(n_collections))))

    before = [page(ms, count) for ms, count in ((39, 9), (40, 10), (41, 11))]
    after = [page(0, count) for count in (3, 4, 5)]
    answer = ask("diff", "--before", *before, "--after", *after, "--objective", "shown")
    kinds, collections = answer["path"]["by_kind_ms"], answer["collections"]
    assert (kinds["queue"]["change"], kinds["queue"]["verdict"]) == (-40, "faster")
    assert (kinds["timer"]["before"], kinds["timer"]["verdict"]) == (10, "noise")
    assert [(row["name"], row["status"]) for row in answer["path"]["blockers"]] == [("poll", "gone")]
    assert [step["kind"] for step in answer["path"]["steps"] if step["status"] != "both"] == ["queue"]
    assert (collections["count"]["change"], collections["count"]["verdict"]) == (-6, "faster")
    assert (collections["pause_ms"]["before"], collections["pause_ms"]["after"]) == (20, 8)
    assert "shown" in run("diff", "--before", *after, "--after", *before, "--objective", "shown",
                          "--fail-on-regression", status=1).stderr


def test_allocations_compare_by_category():
    recording = EXAMPLES / "firefox-gc.json.gz"
    options = ("--metric", "alloc-bytes")
    early, late = (ask("top", recording, *options, "--range", part)["total"] for part in ("..500", "500.."))
    answer = ask("diff", recording, recording, *options, "--before-range", "..500", "--after-range", "500..",
                 "--by", "category")
    assert (answer["total"]["before"], answer["total"]["after"]) == (early, late)
    assert sum(row["change"] for row in answer["groups"]) == late - early != 0


def test_a_thin_slowdown_shows_in_the_total_and_the_group():
    a, b = (sampled(*((f"part{i}", count) for i in range(200))) for count in (20, 23))
    answer = ask("diff", a, b, "--by", "library")
    assert flagged(answer) == {} and answer["total"]["verdict"] == "slower"
    assert [(row["name"], row["verdict"]) for row in answer["groups"]] == [("app.js", "slower")]
    assert abs(ask("diff", a, b, "--normalize", "--metric", "samples")["functions"][0]["self"]["change"]) < 1e-9


def test_runs_within_a_file():
    def runs(work_ms, own_processes):
        return save(trace(*(event for i in range(4) for pid in [1 + i * own_processes] for event in
                            (span("lap", 100 * i, 60, pid, pid), span("work", 100 * i, work_ms + i, pid, pid)))))

    for split, own_processes in (("process", True), ("marker:lap", False)):
        answer = ask("diff", runs(20, own_processes), runs(40, own_processes), "--split-runs", split,
                     "--by", "marker")
        assert answer["runs"] == {"before": 4, "after": 4} and answer["method"] == "welch"
        assert flagged(answer) == {"work": "slower", "lap": "faster"}
        assert {row["name"]: row["change"] for row in answer["groups"]} == {"work": 20e6, "lap": 0}

    one = runs(20, False)
    answer = ask("diff", one, one, "--before-range", "0..100", "--after-range", "300..400")
    assert {row["name"]: row["self"]["change"] for row in answer["functions"]} == {"work": 3e6, "lap": -3e6}
    assert answer["method"] == "none" and "No test was possible" in answer["warnings"][-1]
    many = runs(20, True)
    answer = ask("diff", many, many, "--before-tid", 1, "--after-tid", 3)
    assert {row["name"]: row["self"]["change"] for row in answer["functions"]} == {"work": 2e6, "lap": -2e6}
    assert "nope" in refusal("diff", one, one, "--split-runs", "marker:nope")


def test_warnings_and_refusals():
    a = sampled(*((name, 10) for name in "abcdefg"))
    warnings = " ".join(ask("diff", a, sampled(("other", 900)))["warnings"])
    assert all(part in warnings for part in ("Few functions match", "differ greatly", "minified"))
    spans = save(trace(span("x", 0, 1)))
    assert "both sides have: time" in refusal("diff", a, spans, "--metric", "samples")
    assert "Some runs are sampled" in " ".join(ask("diff", a, spans)["warnings"])
    assert "two files" in refusal("diff", a)


def test_names_stay_text():
    names = ['=1+1,"x"', "<script>|*a*"]
    a, b = (sampled(*((name, count) for name in names)) for count in (100, 300))
    rows = csv.DictReader(io.StringIO(run("diff", a, b, "--format", "csv").stdout))
    assert {"'" + names[0], names[1]} <= {row["name"] for row in rows}
    assert "&lt;script&gt;\\|\\*a\\*" in run("diff", a, b, "--format", "markdown").stdout
    page = run("diff", a, b, "--format", "html").stdout
    assert "<script" not in page and 'title="&lt;script&gt;' in page


def test_output_is_whole_or_absent():
    a = sampled(("work", 100))
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        run("diff", a, a, "-o", report)
        whole = report.read_text(encoding="utf-8")
        assert whole.startswith("<!DOCTYPE")

        words = [PROGRAM, "diff", "-", a, "-o", report]
        full = subprocess.run(words, input=Path(a).read_bytes(), capture_output=True, check=False,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
        assert full.returncode == 3 and b"report.html" in full.stderr

        with subprocess.Popen(words, stdin=subprocess.PIPE) as reading:
            reading.stdin.write(b"main;work 1\n" * 20000)  # more than a pipe holds
            reading.stdin.flush()
            reading.terminate()
        assert os.listdir(folder) == ["report.html"] and report.read_text(encoding="utf-8") == whole

        os.symlink(a, Path(folder, "link"))
        assert "also an input" in refusal("diff", a, a, "-o", Path(folder, "link"), status=3)


tap.main()
