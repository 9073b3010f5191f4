"""A recording of a browser is about its page: processes, measures and layout shifts."""

import json
import tempfile
from pathlib import Path

import tap
from cli import EXAMPLES, ask, naming, run, span, trace

SITE = "https://shop.example"
BROWSER, PAGE, TOOLBAR = 1, 2, 3


def event(name, time_ms, pid, ph="I", cat="devtools.timeline", **data):
    return {"ph": ph, "name": name, "cat": cat, "ts": time_ms * 1000, "pid": pid, "tid": pid, "args": {"data": data}}


def process(pid, name, thread, task_ms):
    """A process whose main thread has one long task, with a GC of a tenth of its length."""
    gc = {**span("MinorGC", 11, task_ms // 10, pid, pid), "args": {"usedHeapSizeBefore": 9, "usedHeapSizeAfter": 1}}
    return naming("process", name, pid, pid), naming("thread", thread, pid, pid), span("RunTask", 10, task_ms, pid, pid), gc


def chromium(*events):
    return trace(
        *process(BROWSER, "Browser", "CrBrowserMain", 300),
        *process(PAGE, "Renderer", "CrRendererMain", 100),
        *process(TOOLBAR, "Renderer", "CrRendererMain", 200),
        *events,
    )


def commit(pid, url):
    return {**event("CommitLoad", 10, pid, ph="X", url=url), "dur": 100}


def measure(name, start_ms, end_ms):
    edges = (("b", start_ms), ("e", end_ms))
    return [{**event(name, ms, PAGE, ph=ph, cat="blink.user_timing"), "id": start_ms} for ph, ms in edges]


FROM_DEVTOOLS = (
    event("TracingStartedInBrowser", 0, BROWSER, frames=[{"processId": PAGE, "url": "about:blank"}]),
    event("FrameCommittedInBrowser", 1, BROWSER, processId=PAGE, url="https://ads.example/", parent="F"),
    event("FrameCommittedInBrowser", 2, BROWSER, processId=PAGE, url="https://me:pw@shop.example:8443/a b"),
)
FROM_STARTUP = (commit(PAGE, SITE + "/cart"), commit(TOOLBAR, "chrome://omnibox-popup.top-chrome/"))


def firefox_process(pid, name, markers, **members):
    """Markers are (name, start, end, payload)."""

    def table(columns, rows):
        return {"schema": {key: i for i, key in enumerate(columns.split())}, "data": list(rows)}

    rows = ([i, start, end or 0, 1 if end else 0, 0, data] for i, (_, start, end, data) in enumerate(markers))
    thread = {
        **{"name": "GeckoMain", "processName": name, "pid": pid, "tid": pid, **members},
        "stringTable": [marker[0] for marker in markers],
        "frameTable": table("location", []),
        "stackTable": table("prefix frame", []),
        "samples": table("stack time", []),
        "markers": table("name startTime endTime phase category data", rows),
    }
    meta = {"version": 34, "interval": 1, "startTime": 0, "categories": [{"name": "Other"}]}
    return {"meta": meta, "libs": [], "threads": [thread], "processes": []}


def firefox(*page_markers):
    def click(target):
        payload = {"type": "DOMEvent", "eventType": "click", "target": target}
        return ("DOMEvent", 10, 70, payload), ("LongTask", 10, 70, {"type": "MainThreadLongTask"})

    page = firefox_process(PAGE, "Isolated Web Content", [*click("button@1"), *page_markers], **{"eTLD+1": SITE})
    return json.dumps({**firefox_process(BROWSER, "Parent Process", click("browser@2")), "processes": [page]})


def user_timing(name, start_ms, end_ms=None):
    kind = "measure" if end_ms else "mark"
    return "UserTiming", start_ms, end_ms, {"type": "UserTiming", "name": name, "entryType": kind}


def converted(text, *options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "saved.json"
        run("convert", "-", "-o", path, *options, stdin=text)
        return path.read_text()


def pids(command, member, text, *options):
    return sorted({int(row["pid"]) for row in ask(command, "-", *options, stdin=text)[member]})


def process_names(text):
    return {int(row["pid"]): row["process"] for row in ask("info", "-", stdin=text)["threads"]}


def objective(text, name, *options):
    [row] = [row for row in ask("objectives", "-", *options, stdin=text)["objectives"] if row["name"] == name]
    return row


def test_the_page_comes_first_in_chromium():
    for signs in FROM_DEVTOOLS, FROM_STARTUP:
        for text in chromium(*signs), converted(chromium(*signs), "--range", "0..500"):
            assert process_names(text)[PAGE] == "Renderer: " + SITE
            for command, member in ("jank", "jank"), ("gc", "collections"):
                assert pids(command, member, text) == [PAGE]
                assert pids(command, member, text, "--pid", TOOLBAR) == [TOOLBAR]
                assert pids(command, member, text, "--all-processes") == [BROWSER, PAGE, TOOLBAR]
            assert objective(text, "long-task")["count"] == 1
            assert ask("top", "-", "--metric", "activity", stdin=text)["total"] == 100e6
            assert ask("top", "-", "--metric", "time", stdin=text)["total"] == 600e6


def test_a_long_task_is_blamed_on_a_script_and_not_on_the_span_around_it():
    frames = [{"functionName": name, "url": "app.js", "lineNumber": 1} for name in ("sort", "format")]
    frames = [{"functionName": "(root)"}, {"functionName": "(program)"}, *frames]
    nodes = [{"id": i, "callFrame": frame, **({"parent": 1} if i > 1 else {})} for i, frame in enumerate(frames, 1)]
    samples = [3] * 35 + [4] * 25 + [2] * 40
    sampled = {"ph": "P", "cat": "disabled-by-default-v8.cpu_profiler"}
    start = event("Profile", 9, PAGE, **sampled, startTime=9000)
    chunk = event("ProfileChunk", 110, PAGE, **sampled, cpuProfile={"nodes": nodes, "samples": samples}, timeDeltas=[1000] * 100)
    work = ("RunTask", 10, 100), ("FunctionCall", 10, 60), ("Layout", 70, 20), ("Paint", 90, 20)
    spans = [{**span(*row, PAGE, PAGE), "cat": "devtools.timeline"} for row in work]
    text = trace(naming("thread", "CrRendererMain", PAGE, PAGE), *spans, {**start, "id": 1}, {**chunk, "id": 1})
    assert [row["hottest"] for row in ask("jank", "-", stdin=text)["jank"]] == ["sort"]


def test_text_says_what_is_left_out():
    assert "--all-processes" in run("jank", "-", stdin=chromium(*FROM_STARTUP)).stdout
    assert "--all-processes" not in run("jank", "-", "--pid", PAGE, stdin=chromium(*FROM_STARTUP)).stdout


def test_a_renderer_that_loads_nothing_may_be_the_page():
    assert pids("jank", "jank", chromium()) == [PAGE, TOOLBAR]


def test_without_a_page_the_browser_is_covered():
    assert pids("jank", "jank", trace(*process(BROWSER, "Browser", "CrBrowserMain", 300))) == [BROWSER]
    assert pids("jank", "jank", converted(chromium(*FROM_STARTUP), "--pid", TOOLBAR)) == [TOOLBAR]


def test_the_page_comes_first_in_firefox():
    text = firefox()
    assert process_names(text) == {BROWSER: "Parent Process", PAGE: "Isolated Web Content: " + SITE}
    assert pids("jank", "jank", text) == [PAGE]
    assert pids("jank", "jank", text, "--all-processes") == [BROWSER, PAGE]
    assert objective(text, "interaction:click", "--all-processes")["count"] == 1


def test_stripping_removes_the_site():
    titled = {**naming("process", "", PAGE), "name": "process_labels", "args": {"labels": "Secret cart"}}
    assert process_names(chromium(*FROM_STARTUP, titled))[PAGE] == f"Renderer: {SITE} (Secret cart)"
    for text in chromium(*FROM_STARTUP, titled), firefox():
        stripped = converted(text, "--strip-urls")
        assert "shop.example" not in stripped and "Secret" not in stripped
        assert pids("jank", "jank", stripped) == [PAGE]


def test_stripping_removes_what_the_log_of_the_network_has():
    private = {"local_address": "10.77.0.1:58414", "address": "[2001:db8::7]:443", "endpoint_address": "10.77.0.9"}
    private.update(bytes="c2hvcC5leGFtcGxl", certificates=["MIIBfTCCASOg"], note="from 10.77.0.3:53, twice")
    public = {"version": "4.0.0.0", "time": "10:30", "index": "[12]:3", "resident_bytes": "1f00"}
    text = chromium(event("SSL_CONNECT", 20, BROWSER, cat="netlog", **private), event("Other", 21, BROWSER, **public))
    stripped = converted(text, "--strip-urls")
    assert [secret for secret in ("10.77", "db8", "c2hv", "MIIB") if secret in stripped] == []
    assert all(value in stripped for value in public.values())


def test_each_measure_is_a_row():
    in_chromium = chromium(*FROM_DEVTOOLS, *measure("MinorGC", 20, 30), *measure("MinorGC", 30, 60), *measure("b", 15, 20))
    in_firefox = firefox(
        user_timing("MinorGC", 20, 30), user_timing("MinorGC", 30, 60), user_timing("b", 15, 20), user_timing("b", 15)
    )
    for text in in_chromium, in_firefox, converted(in_chromium), converted(in_firefox):
        summary = ask("markers", "-", "--summary", stdin=text)["summary"]
        rows = [(row["name"], row["count"], row["total_ms"], row["max_ms"]) for row in summary]
        assert ("MinorGC", 2, 40, 30) in rows and ("b", 1, 5, 5) in rows
        row = objective(text, "MinorGC")
        assert [one["length_ms"] for one in row["occurrences"]] == [10, 30] and row["worst_ms"] == 30
        assert objective(text, "b")["median_ms"] == 5
    assert objective(in_chromium, "long-task")["median_ms"] == 100


def test_layout_shifts_have_their_scores():
    text = chromium(
        *FROM_DEVTOOLS,
        event("LayoutShift", 20, PAGE, score=0.5, weighted_score_delta=0.125, impacted_nodes=[{}, {}], frame_max_distance=35),
        event("LayoutShift", 30, PAGE, score=0.25, had_recent_input=True),
        event("LayoutShift", 40, TOOLBAR, score=0.75),
    )

    def shifts(text, *options):
        rows = ask("markers", "-", "--layout-shifts", *options, stdin=text)["layout_shifts"]
        return [(row["score"], row["had_recent_input"], row["elements"], row["distance_px"]) for row in rows]

    assert shifts(text) == shifts(converted(text)) == [(0.125, False, 2, 35), (0.25, True, 0, 0)]
    assert shifts(text, "--range", "25..") == shifts(converted(text, "--range", "25..")) == [(0.25, True, 0, 0)]
    assert len(shifts(text, "--all-processes")) == 3


def test_spans_have_their_kind_of_work_as_their_category():
    example = EXAMPLES / "chromium-click.json.gz"
    names = {row["name"] for row in ask("top", example, "--focus-category", "Layout")["functions"]}

    assert "Layout" in names and not names & {"Paint", "FunctionCall"}


def test_a_label_and_a_span_of_one_name_have_a_row_each():
    def layouts(*words, **options):
        rows = ask("top", *words, "--limit", 0, **options)["functions"]
        return {row["file"]: (row["self"], row["total"]) for row in rows if row["name"] == "Layout"}

    example = EXAMPLES / "chromium-click.json.gz"
    labelled = layouts(example, "--labels", "chromium")
    assert labelled[""] == layouts(example)[""] and labelled["[label]"][0] == 0

    saved = run("convert", example, "--labels", "chromium", "--strip-paths", "--to", "firefox", "-o", "-").stdout
    assert layouts("-", stdin=saved) == layouts("-", "--labels", "chromium", stdin=saved) == labelled


def test_activity_is_saved_cut_and_compared():
    example = EXAMPLES / "chromium-click.json.gz"

    def top(*words, **options):
        answer = ask("top", *words, "--limit", 0, **options)
        return answer["metric"], sorted((row["name"], row["self"], row["total"]) for row in answer["functions"])

    def saved(*options):
        return run("convert", example, "-o", "-", "--to", "firefox", *options).stdout

    assert top(example)[0] == "activity"
    assert top("-", stdin=saved()) == top(example)
    assert top("-", stdin=saved("--range", "200..600")) == top(example, "--range", "200..600")
    assert ask("diff", example, example)["metric"] == "activity"
    assert ask("diff", EXAMPLES / "firefox-page.json.gz", example)["metric"] == "activity"


tap.main()
