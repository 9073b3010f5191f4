"""Labels, Join and the flags of convert that edit a profile."""

import gzip
import json
import re

import tap
from cli import EXAMPLES, FIXTURES, ask, naming, refusal, run, span, trace

GC = EXAMPLES / "firefox-gc.json.gz"
SEATS = FIXTURES / "firefox-seats.json.gz"
CLICK = EXAMPLES / "chromium-click.json.gz"
STRIP = ("--strip-urls", "--strip-paths")


def convert(folder, *words, name="out.json"):
    run("convert", *words, "-o", folder / name)
    return folder / name


def totals(*words):
    return {metric["id"]: metric["total"] for metric in ask("info", *words)["metrics"]}


def assert_close(found, expected):
    assert found.keys() == expected.keys(), (found, expected)
    assert all(abs(found[key] - expected[key]) <= 1e-9 * abs(expected[key]) for key in found), (found, expected)


def steps(path):
    return [(s["kind"], round(s["end_ms"] - s["start_ms"], 6)) for s in path["segments"]]


def linked_objective(profile):
    names = [row["name"] for row in ask("objectives", profile)["objectives"]]
    return next(name for name in names if ask("backtrack", profile, "--objective", name)["origin"])


def test_bad_rules_are_placed_and_idle_ones_warn(folder):
    rules = folder / "rules.toml"
    rules.write_text('[[labels]]\nname = "A"\nfuncPrefixes = ["a", 3]\n')
    assert "rules.toml:3:22: expected a string" in refusal("top", "-", "--labels", rules, status=3)

    rules.write_text('\n[[labels]]\nname = "A"\nfuncPrefixes = ["absent"]\n')
    assert re.search("“A”.*line 2.* matched no function", run("top", "-", "--labels", rules, stdin="a;b 1\n").stderr)


def test_recursive_script_is_labelled_as_by_profiler_edit(folder):
    frame = {"functionName": "walk", "url": "http://a.test/a.js", "lineNumber": 1, "columnNumber": 1}
    nodes = [{"id": n, "callFrame": frame, "children": [n + 1] if n < 4 else []} for n in range(1, 5)]
    nodes[0]["callFrame"] = {"functionName": "(root)"}
    profile = json.dumps({"nodes": nodes, "startTime": 0, "endTime": 2, "samples": [4], "timeDeltas": [1]})
    (folder / "rules.toml").write_text('[[labels]]\nname = "L"\nfuncPrefixes = ["walk (http"]\n')
    rules = ("--labels", folder / "rules.toml")

    for options in (rules, rules + rules):
        tree = ask("tree", "-", *options, stdin=profile)
        assert [node["name"] for node in tree["nodes"]][-5:] == ["L", "walk", "walk", "L", "walk"]


def test_starter_sets_compare_two_browsers():
    for name, profile in (("firefox", SEATS), ("chromium", CLICK)):
        metric = ("--metric", "time")
        assert {"Layout", "JavaScript"} <= costs_by_name(profile, "--labels", name, *metric).keys()

    report = ask("diff", SEATS, CLICK, "--labels", "browsers", "--by", "label")
    (layout,) = [group for group in report["groups"] if group["name"] == "Layout"]
    assert layout["before"] > 0 and layout["after"] > 0
    assert "no labels" in refusal("diff", SEATS, SEATS, "--by", "label")


def costs_by_name(*words):
    return {row["name"]: row["total"] for row in ask("top", *words, "--limit", 0)["functions"]}


def test_labels_on_spans_are_saved(folder):
    saved = convert(folder, CLICK, "--labels", "chromium")
    assert_close(costs_by_name(saved, "--metric", "time"), costs_by_name(CLICK, "--labels", "chromium", "--metric", "time"))


def test_merged_runs_keep_allocations_collections_and_their_number(folder):
    merged = convert(folder, GC, GC, GC, "--merge-runs")

    assert [t["tid"] for t in ask("info", merged)["threads"]] == [t["tid"] for t in ask("info", GC)["threads"]]
    assert_close(totals(merged), {key: 3 * total for key, total in totals(GC).items()})

    def windows(profile):
        return [(c["reason"], c["window"]["bytes"]) for c in ask("gc", profile)["collections"]]

    assert windows(merged) == 3 * windows(GC)
    assert len(ask("jank", merged)["jank"]) == 3 * len(ask("jank", GC)["jank"])

    report = ask("diff", merged, GC, "--metric", "alloc-bytes")
    assert report["runs"] == {"before": 3, "after": 1}
    assert report["total"]["before"] == report["total"]["after"]

    twice = convert(folder, merged, merged, GC, "--merge-runs", *STRIP, name="twice.json")
    assert ask("diff", twice, GC)["runs"]["before"] == 7


def test_merged_runs_keep_their_causal_links(folder):
    for profile in (SEATS, CLICK):
        objective = linked_objective(profile)
        merged = convert(folder, profile, profile, "--merge-runs")
        (row,) = [row for row in ask("objectives", merged)["objectives"] if row["name"] == objective]
        times_ms = [occurrence["time_ms"] for occurrence in row["occurrences"]]
        expected = steps(ask("backtrack", profile, "--objective", objective))
        for at_ms in (times_ms[0], times_ms[len(times_ms) // 2]):
            assert steps(ask("backtrack", merged, "--objective", objective, "--at", at_ms)) == expected


def test_processes_that_overlap_stay_apart(folder):
    starts = {1: 0, 2: 5, 3: 20, 4: 25}
    events = [event for pid, start in starts.items()
              for event in (naming("process", "app", pid, pid), span("work", start, 10, pid, pid))]
    (folder / "in.json").write_text(trace(*events))
    merged = convert(folder, folder / "in.json", "--merge-runs")

    assert [thread["pid"] for thread in ask("info", merged)["threads"]] == ["1", "2"]
    assert ask("diff", merged, merged)["runs"]["before"] == 2
    assert "no runs to merge" in run("convert", "-", "--merge-runs", "-o", "-", stdin="a;b 1\n").stderr


def test_threads_are_kept_by_their_markers(folder):
    events = [{**span("Suite::run", 0, 5, tid=1), "args": {"test": "todo"}},
              {**span("Suite::run", 0, 5, tid=2), "args": {"test": "news"}}, span("other", 0, 5, tid=3)]
    (folder / "in.json").write_text(trace(*events))

    def kept(text):
        saved = convert(folder, folder / "in.json", "--keep-threads-with-markers", text)
        return "".join(thread["tid"] for thread in ask("info", saved)["threads"])

    assert [kept(text) for text in ("suite::", "todo, other", "test:news", "suite,-test:news", "-name:suite")] == [
        "12", "13", "2", "1", "3"]
    assert "No thread" in refusal("convert", folder / "in.json", "--keep-threads-with-markers", "-x", "-o", "-")


def test_a_query_is_applied_for_good(folder):
    for profile, metric in ((GC, "samples"), (GC, "alloc-bytes"), (CLICK, "time")):
        duration_ms = ask("info", profile)["duration_ms"]
        names = [row["name"] for row in ask("top", profile, "--metric", metric)["functions"]]
        query = ("--range", f"{duration_ms * 0.2:.3f}..{duration_ms * 0.9:.3f}", "--hide-idle", "--merge", names[1])
        saved = convert(folder, profile, *query)
        assert_close(costs_by_name(saved, "--metric", metric), costs_by_name(profile, *query, "--metric", metric))


def test_rows_that_nothing_reaches_are_dropped(folder):
    (folder / "in.json").write_text(trace(span("kept", 0, 5), {**span("private", 0, 5, tid=2), "args": {"a": "secret"}}))
    written = convert(folder, folder / "in.json", "--tid", 1).read_text()
    assert "kept" in written and "private" not in written and "secret" not in written


def test_perf_samples_name_the_functions_of_a_probe_trace(folder):
    """Both files are of one run of thread-pool.c, under `perf record -k mono -g`."""
    probe, samples = FIXTURES / "join-probe.json", FIXTURES / "join-perf.json.gz"
    alone = ask("backtrack", probe, "--objective", "saved")
    joined = ask("backtrack", probe, "--join", samples, "--objective", "saved")

    def functions(path):
        return {name for s in path["segments"] if s["kind"] == "run" for name in s["functions"]}

    assert steps(joined) == steps(alone)
    assert "work" in functions(joined) - functions(alone)
    assert functions(ask("backtrack", convert(folder, samples, probe), "--objective", "saved")) == functions(joined)

    info = ask("info", probe, "--join", samples)
    assert len(info["threads"]) == len(ask("info", probe)["threads"])
    assert totals(probe, "--join", samples)["time"] == totals(probe)["time"]
    assert totals(probe, "--join", samples)["sample-time"] == totals(samples)["time"]


def test_a_joined_file_is_not_overwritten(folder):
    other = convert(folder, SEATS)
    assert "input" in refusal("convert", SEATS, "--join", other, "-o", other, status=3)


def test_no_url_or_path_is_written(folder):
    secrets = {
        "url": "relative/hush?x", "note": "see https://hush.example/a?b=1 and C:\\Users\\hush\\a.txt",
        "site": "hush.example", "nested": ["/srv/my hush/my hush.db", "--flag=/data/hush", "~/hush", "src/hush/a.cc"],
        "https://hush.example/key": "data:text/html,<b>hush hush</b>", "next": "u=https%3A%2F%2Fhush.example%2Fa",
    }
    events = [naming("process", "Renderer (hush.example)"), naming("thread", "/opt/hush/bin"),
              {**span("load file:///srv/hush/x.js", 0, 90), "args": secrets}]
    (folder / "hush").mkdir()
    (folder / "hush" / "rules.toml").write_text('[[labels]]\nname = "A"\nfuncPrefixes = ["absent"]\n')
    (folder / "in.json").write_text(trace(*events).replace("a?b", "a\\/?b"))

    for to in ("firefox", "pprof", "speedscope", "folded"):
        options = ("--to", to, "--compress", "none", "--labels", folder / "hush" / "rules.toml")
        assert b"hush" in convert(folder, folder / "in.json", *options).read_bytes()
        written = convert(folder, folder / "in.json", *options, *STRIP).read_bytes()
        assert b"hush" not in written, re.findall(rb".{0,30}hush.{0,30}", written)


def test_stripped_recordings_keep_their_numbers(folder):
    for profile in (GC, SEATS, CLICK, FIXTURES / "perf-pipe.data"):
        saved = convert(folder, profile, *STRIP, name="out.json.gz")
        left = re.findall(rb'.{0,30}(?:://|127\.0\.0\.1|localhost|"/\w).{0,30}', gzip.decompress(saved.read_bytes()))
        assert not left, left[:5]
        assert_close(totals(saved), totals(profile))
        assert len(ask("top", saved, "--limit", 0)["functions"]) == len(ask("top", profile, "--limit", 0)["functions"])

    objective = linked_objective(SEATS)
    path = ask("backtrack", convert(folder, SEATS, *STRIP), "--objective", objective)
    assert steps(path) == steps(ask("backtrack", SEATS, "--objective", objective))


def test_no_command_writes_over_a_joined_file(scratch):
    first, joined = scratch / "first.txt", scratch / "joined.svg"
    for path in (first, joined):
        path.write_text("main 1\n")
    for words in (["convert", first], ["diff", first, first], ["render", first]):
        assert "also an input" in refusal(*words, "--join", joined, "-o", joined, status=3)


tap.main()
