"""`diff`: matching, verdicts, runs, the check and the reports."""

import csv
import io
import json
import os
import random
import resource
import subprocess
import tempfile
from pathlib import Path

import tap
from cli import EXAMPLES, PROGRAM, ask, refusal, run, span, trace
from minified import SOURCE, Build

FOLDER = tempfile.TemporaryDirectory()


def save(text):
    descriptor, path = tempfile.mkstemp(dir=FOLDER.name)
    with open(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
    return path


def sampled(*functions, gaps_us=None, start_s=0):
    """A V8 profile in which main calls each (name, samples, url, line)."""
    def node(number, name, url="http://a/app.js", line=0):
        frame = {"functionName": name, "url": url, "lineNumber": line, "columnNumber": 4, "scriptId": "1"}
        return {"id": number, "callFrame": frame}

    leaves = [node(i + 3, name, *place) for i, (name, _, *place) in enumerate(functions)]
    samples = [i + 3 for i, function in enumerate(functions) for _ in range(function[1])]
    nodes = [{**node(1, "(root)", ""), "children": [2]},
             {**node(2, "main", "main.js"), "children": [leaf["id"] for leaf in leaves]}, *leaves]
    gaps = [(gaps_us or {}).get(name, 1000) for name, count, *_ in functions for _ in range(count)]
    return save(json.dumps({"nodes": nodes, "startTime": start_s * 10**6, "endTime": start_s * 10**6 + sum(gaps),
                            "samples": samples, "timeDeltas": [0, *gaps[:-1]]}))


def flagged(answer):
    return {row["name"]: row["verdict"] for row in answer["functions"] if row["verdict"] != "noise"}


def test_verdicts_and_the_check():
    a = sampled(("slow", 400), ("fast", 400), ("same", 1000), ("gone", 60), ("old", 200))
    b = sampled(("slow", 600), ("fast", 200), ("same", 1010), ("came", 500), ("new", 204), ("rare", 3))
    answer = ask("diff", a, b)
    assert flagged(answer) == {"slow": "slower", "fast": "faster", "gone": "removed", "came": "added",
                               "old": "renamed", "new": "renamed"}
    assert "With one run a side" in run("diff", a, b).stdout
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

    before = [page(ms, count) for ms, count in ((39, 29), (40, 30), (41, 31))]
    after = [page(0, count) for count in (3, 4, 5)]
    answer = ask("diff", "--before", *before, "--after", *after, "--objective", "shown")
    kinds, collections = answer["path"]["by_kind_ms"], answer["collections"]
    assert (kinds["queue"]["change"], kinds["queue"]["verdict"]) == (-40, "faster")
    assert (kinds["timer"]["before"], kinds["timer"]["verdict"]) == (10, "noise")
    assert [(row["name"], row["status"]) for row in answer["path"]["blockers"]] == [("poll", "gone")]
    assert [step["kind"] for step in answer["path"]["steps"] if step["status"] != "both"] == ["queue"]
    assert (collections["count"]["change"], collections["count"]["verdict"]) == (-26, "faster")
    assert (collections["pause_ms"]["before"], collections["pause_ms"]["after"]) == (60, 8)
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


COSTS = {"score": 400, "parse": 200, "lex": 150, "emit": 120, "hash": 100, "sort": 80, "copy": 60}


def bench(order, even=1.0, seed=1, **factors):
    """The options for runs in that order, such as "ABAB". Each run has its own speed, and B's costs are scaled."""
    noise, files = random.Random(seed), {"A": [], "B": []}
    for number, side in enumerate(order):
        speed = noise.uniform(0.9, 1.1) * (even if side == "B" else 1)
        counts = ((name, round(cost * speed * (factors.get(name, 1) if side == "B" else 1) + noise.uniform(-5, 5)))
                  for name, cost in COSTS.items())
        files[side].append(sampled(*counts, start_s=10 * (number + 1)))
    return "--before", *files["A"], "--after", *files["B"]


def test_every_report_begins_with_the_check():
    runs = bench("AB" * 5, score=1.34)
    answer = json.loads(run("diff", *runs, "--fail-on-regression", "--json", status=1).stdout)
    assert next(iter(answer)) == "check" and answer["check"]["failed"] and flagged(answer) == {"score": "slower"}
    reason = answer["check"]["reasons"][0]
    assert reason in ("score +33%", "score +34%", "score +35%") and answer["headline"].startswith(f"FAILED: {reason}")

    def report(form):
        return run("diff", *runs, "--fail-on-regression", "--format", form, status=1).stdout

    assert report("text").startswith(f"FAILED: {reason}") and "lex" not in report("text")
    assert report("markdown").startswith(f"## FAILED: {reason}")
    assert report("markdown").index("| score") < report("markdown").index("<details>") < report("markdown").index("| lex")
    assert report("html").split("</title>")[1].startswith(f'\n<h1 class="more">FAILED: {reason}')
    assert "<th></th>" not in report("html") and '<th class="number"></th>' not in report("html")
    first = next(csv.DictReader(io.StringIO(report("csv"))))
    assert (first["kind"], first["verdict"]) == ("check", "failed")

    assert run("diff", *runs, "--fail-on-regression=50").stdout.startswith("PASSED")
    assert run("diff", *runs).stdout.startswith("score is 3") and "lex" in run("diff", *runs, "-n", 0).stdout
    assert ask("diff", *runs)["check"] == {"requested": False, "failed": False, "reasons": []}


def test_an_even_slowdown_counts_only_if_the_runs_took_turns():
    blocks = bench("AAAAABBBBB", even=1.4)
    answer = ask("diff", *blocks, "--by", "library", "--fail-on-regression")
    assert flagged(answer) == {} and answer["total"]["verdict"] == answer["groups"][0]["verdict"] == "noise"
    assert answer["machine"]["shifted"] and 1.3 < answer["machine"]["ratio"] < 1.5
    assert "machine-slower" in [warning["code"] for warning in answer["diagnostics"]]
    assert "may be the machine" in answer["headline"] and "record A, B, A, B" in run("diff", *blocks).stdout

    for runs in (bench("AB" * 5, even=1.4), (*blocks, "--in-turns")):
        answer = ask("diff", *runs, "--by", "library")
        assert answer["total"]["verdict"] == answer["groups"][0]["verdict"] == "slower"
        assert answer["machine"]["in_turns"] and not answer["machine"]["shifted"]

    assert flagged(ask("diff", *bench("AAAAABBBBB", even=0.75, score=1.5))) == {"score": "slower"}
    assert abs(ask("diff", *blocks, "--normalize")["total"]["change"]) > 0


def test_merged_runs_still_know_their_order(folder):
    def merge(order):
        runs = bench(order, even=1.4)
        merged = [folder / f"{order}-{side}.json" for side in "ab"]
        run("convert", *runs[1:6], "--merge-runs", "-o", merged[0])
        run("convert", *runs[7:], "--merge-runs", "-o", folder / "step.json")
        run("convert", folder / "step.json", "--strip-urls", "-o", merged[1])
        return ask("diff", *merged)

    assert merge("AB" * 5)["machine"]["in_turns"] and not merge("AAAAABBBBB")["machine"]["in_turns"]


def test_no_change_says_what_could_have_been_missed():
    runs = bench("AB" * 5)
    assert "In score, the costliest function, an increase of up to" in run("diff", *runs).stdout
    usual, strict = (ask("diff", *runs, "--false-alarms", rate)["sensitivity"] for rate in (5, 0.1))
    assert usual["missed_share"] < strict["missed_share"] and usual["runs_needed"] < strict["runs_needed"]
    assert "--false-alarms" in refusal("diff", *runs, "--false-alarms", 0)


def test_what_cannot_be_tested_never_fails_the_check():
    a, b = (save(trace(span("work", 0, length))) for length in (10, 90))
    assert run("diff", a, b, "--fail-on-regression=1").stdout.startswith("PASSED, but only because nothing")


def test_late_samples_hide_no_change_and_count_if_they_are_the_change():
    def side(number, score, gap_us, stalls):
        costs = {**COSTS, "score": score + number % 3}
        path = Path(sampled(*costs.items(), gaps_us={"hash": gap_us}, start_s=100 * (number + 1)))
        profile = json.loads(path.read_text(encoding="utf-8"))
        for row in random.Random(number).sample(range(1, 1000), stalls):
            profile["timeDeltas"][row] += 200000
        profile["endTime"] += 200000 * stalls
        return save(json.dumps(profile))

    def compare(score, gap_us, stalls):
        return ask("diff", "--before", *(side(2 * i, 400, 1000, stalls) for i in range(5)),
                   "--after", *(side(2 * i + 1, score, gap_us, stalls) for i in range(5)))

    assert flagged(compare(480, 1000, 4)) == {"score": "slower"}
    assert flagged(compare(400, 5000, 0)) == {"hash": "slower"}


def test_namesakes_stay_apart_after_an_edit_above_them():
    def build(*lines, second=300):
        url = "http://a/bundle.js"
        return sampled(("lex", 100, url, lines[0]), ("parse", 200, url, lines[1]),
                       ("emit", 100, url, lines[2]), ("parse", second, url, lines[3]))

    for lines in ((10, 20, 30, 40), (15, 25, 35, 45), (10, 40, 55, 90)):
        rows = ask("diff", build(10, 20, 30, 40), build(*lines, second=600), "--metric", "samples")["functions"]
        assert {row["line"]: (row["self"]["before"], row["self"]["after"]) for row in rows if row["name"] == "parse"} == {
            lines[1] + 1: (200, 200), lines[3] + 1: (300, 600)}


def test_each_side_has_its_own_source_map(folder):
    build = Build()
    old = build.write_map(folder / "old" / "app.js.map")
    new = build.write_map(folder / "new" / "app.js.map", sourcesContent=[SOURCE.replace("formatPrice", "formatTotal")])
    (folder / "runs").mkdir()
    profile = build.write_trace(folder / "runs" / "trace.json")
    rows = ask("diff", profile, profile, "--before-symbols", old, "--after-symbols", new, "--metric", "samples")["functions"]
    costs = {row["name"]: (row["self"]["before"], row["self"]["after"]) for row in rows}
    assert (costs["formatPrice"], costs["formatTotal"], costs["sumRows"]) == ((8, 0), (0, 8), (1, 1))
    assert "map" in " ".join(ask("diff", profile, profile, "--symbols", old, "--symbols", new)["warnings"])
    assert "absent" in refusal("diff", profile, profile, "--after-symbols", folder / "absent")


def test_runs_within_a_file():
    def runs(work_ms, own_processes):
        return save(trace(*(event for i in range(4) for pid in [1 + i * own_processes] for event in
                            (span("lap", 100 * i, 60, pid, pid), span("work", 100 * i, work_ms + i, pid, pid)))))

    for split, own_processes in (("process", True), ("marker:lap", False)):
        answer = ask("diff", runs(20, own_processes), runs(40, own_processes), "--split-runs", split,
                     "--by", "marker")
        assert answer["runs"] == {"before": 4, "after": 4} and answer["method"] == "runs"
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


def test_a_shift_of_most_functions_is_not_said_of_all(folder):
    def write(side, factor):
        files = [folder / f"{side}{number}.folded" for number in range(5)]
        for number, path in enumerate(files):
            weights = [(1000 + 100 * i + (number * i) % 7) * (factor if i < 10 else 2) // 2 for i in range(15)]
            path.write_text("".join(f"main;step{i} {weight}\n" for i, weight in enumerate(weights)))
        return files

    report = run("diff", "--before", *write("a", 2), "--after", *write("b", 3)).stdout
    assert report.startswith("Most functions are about 50% slower in B, which may be the machine.")


tap.main()
