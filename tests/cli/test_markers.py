"""What markers and jank answer, and what they make of each browser's events."""

import json

import tap
from cli import EXAMPLES, ask, naming, refusal, run, span, trace

PAGE = EXAMPLES / "firefox-page.json.gz"
MAIN = naming("thread", "CrRendererMain")


def instant(name, time_ms, pid=1, tid=1, **data):
    event = {"ph": "I", "name": name, "ts": time_ms * 1000, "pid": pid, "tid": tid}
    return {**event, "args": {"data": data}}


def frame(number, start_ms, state="STATE_DROPPED", smoothness=True):
    report = {"state": state, "affects_smoothness": smoothness, "frame_sequence": number}
    event = {"name": "PipelineReporter", "cat": "cc", "pid": 1, "tid": 2, "id": f"{number}{state}"}
    begin = {**event, "ph": "b", "ts": start_ms * 1000, "args": {"frame_reporter": report}}
    return begin, {**event, "ph": "e", "ts": (start_ms + 16) * 1000}


def firefox_thread(tid, markers=(), delays=(), name="GeckoMain"):
    """Markers are (name, start, end, payload). Samples are 10 ms apart, and every other is a script."""
    strings = ["run (app.js:1:1)", "Reflow", *(marker[0] for marker in markers)]

    def table(columns, rows):
        return {"schema": {key: i for i, key in enumerate(columns.split())}, "data": list(rows)}

    return {
        "name": name,
        "pid": tid if name == "GeckoMain" else 1,
        "tid": tid,
        "stringTable": strings,
        "frameTable": table("location category", [[0, 1], [1, 2]]),
        "stackTable": table("prefix frame", [[None, 0], [0, 1]]),
        "samples": table("stack time eventDelay", ([i % 2, i * 10, d] for i, d in enumerate(delays))),
        "markers": table(
            "name startTime endTime phase category data",
            ([2 + i, start, end or 0, 1 if end else 0, 0, data] for i, (_, start, end, data) in enumerate(markers)),
        ),
    }


def firefox(*threads):
    categories = [{"name": name} for name in ("Other", "JavaScript", "Layout")]
    meta = {"version": 34, "interval": 10, "startTime": 0, "categories": categories}
    return json.dumps({"meta": meta, "libs": [], "threads": threads, "processes": []})


def requests(text, *options):
    return ask("markers", "-", "--network", *options, stdin=text)["requests"]


def janks(text, *options):
    rows = ask("jank", "-", *options, stdin=text)["jank"]
    return [(row["kind"], row["start_ms"], row["duration_ms"], row["delay_ms"]) for row in rows]


def test_markers_and_spans_are_one_list():
    text = trace(span("outer", 0, 10), span("inner", 2, 3), instant("mark", 1, url="a.js", n=2))
    rows = ask("markers", "-", stdin=text)["markers"]
    assert [(row["name"], row["kind"], row["start_ms"], row["duration_ms"]) for row in rows] == [
        ("outer", "span", 0, 10),
        ("mark", "instant", 1, None),
        ("inner", "span", 2, 3),
    ]
    assert rows[1]["fields"] == {"data.url": "a.js", "data.n": 2}
    assert rows[2]["stack"] == ["inner", "outer"]

    answer = ask("markers", "-", "--search", "TEST", "--sort", "name", "-n", 1, stdin=text)
    assert (answer["count"], [row["name"] for row in answer["markers"]]) == (2, ["inner"])


def test_text_is_safe_for_a_terminal():
    text = trace(instant("a\x1b[2J", 0, note="b\x1b[2J"), instant("c", 1))
    printed = run("markers", "-", "-n", 1, stdin=text).stdout
    assert "\x1b" not in printed and "note: b" in printed and "1 more row" in printed


def test_summary():
    text = trace(span("a", 0, 1), span("a", 10, 2), span("a", 20, 9), instant("b", 0))
    timed = {"total_ms": 12, "median_ms": 2, "p99_ms": 9, "max_ms": 9}
    assert ask("markers", "-", "--summary", stdin=text)["summary"] == [
        {"name": "a", "count": 3, "timed_count": 3, **timed},
        {"name": "b", "count": 1, "timed_count": 0, **dict.fromkeys(timed)},
    ]


def test_wrong_usage():
    assert "only one" in refusal("markers", PAGE, "--summary", "--network")
    assert "(" in refusal("markers", PAGE, "--search", "/(/")


def test_a_file_without_markers():
    assert run("markers", "-", stdin="main 1\n").stdout == "No markers.\n"
    assert ask("jank", "-", stdin="main 1\n")["jank"] == []


def test_chromium_phases():
    timing = {"requestTime": 1.002, "dnsStart": 1, "dnsEnd": 4, "connectStart": 4, "sslStart": 9}
    timing |= {"sslEnd": 16, "connectEnd": 16, "sendStart": 17, "receiveHeadersStart": 47}
    text = trace(
        instant("ResourceWillSendRequest", 1000, pid=2, requestId="A"),
        instant("ResourceSendRequest", 1060, requestId="A", url="https://a/", requestMethod="GET"),
        instant("ResourceReceiveResponse", 1061, requestId="A", statusCode=200, timing=timing),
        instant("ResourceFinish", 1070, requestId="A", finishTime=1.06, encodedDataLength=512),
    )
    (request,) = requests(text)
    assert (request["duration_ms"], request["status"], request["bytes"]) == (70, 200, 512)
    assert list(request["phases_ms"].values()) == [4, 3, 5, 7, 30, 11, 10]
    assert requests(text, "--pid", 2) == requests(text, "--search", "get") == [request]
    assert requests(text, "--search", "post") == []


def test_chromium_outcomes():
    text = trace(
        instant("ResourceSendRequest", 0, requestId="1", url="old"),
        instant("ResourceSendRequest", 5, requestId="1", url="new"),
        instant("ResourceSendRequest", 6, requestId="2", url="open"),
        instant("ResourceReceiveResponse", 7, requestId="2", timing={"requestTime": 9e9}),
        instant("ResourceFinish", 9, requestId="1", didFail=True),
    )
    assert [(row["url"], row["outcome"], row["duration_ms"]) for row in requests(text)] == [
        ("old", "redirected", 5),
        ("new", "failed", 4),
        ("open", "unfinished", 1),
    ]


def test_firefox_request_counts_once():
    def load(start, end, status, **more):
        payload = {"type": "Network", "id": 7, "URI": "https://a/", "status": f"STATUS_{status}"}
        return ("Load 7", start, end, payload | more)

    # The lookup began before the request did.
    times = {"domainLookupStart": 90, "domainLookupEnd": 103, "connectStart": 104}
    times |= {"tcpConnectEnd": 109, "secureConnectionStart": 109, "connectEnd": 116}
    times |= {"requestStart": 119, "responseStart": 149, "responseEnd": 160}
    page = firefox_thread(2, [load(100, 101, "START"), load(101, 170, "STOP", **times)])
    parent = firefox_thread(1, [load(102, 103, "START"), load(103, 161, "STOP", **times)])
    (request,) = requests(firefox(parent, page))
    assert (request["tid"], request["duration_ms"], request["outcome"]) == ("2", 70, "done")
    assert list(request["phases_ms"].values()) == [4, 3, 5, 7, 30, 11, 10]


def test_chromium_long_tasks():
    text = trace(
        MAIN,
        *(span("RunTask", 0, 50), span("RunTask", 100, 60), span("RunTask", 200, 100)),
        span("ThreadControllerImpl::RunTask", 201, 98),
        *(span("FunctionCall", 210, 70), span("Layout", 220, 20), span("MinorGC", 250, 5)),
        span("RunTask", 0, 900, tid=3),
        {"ph": "B", "name": "RunTask", "ts": 400_000, "pid": 1, "tid": 1},
    )
    assert janks(text) == [("long-task", 200, 100, 100), ("long-task", 100, 60, 60)]
    assert janks(text, "--range", "..150") == [("long-task", 100, 60, 60)]
    worst = ask("jank", "-", stdin=text)["jank"][0]
    assert worst["work_ms"] == {"script": 45, "layout": 20, "gc": 5, "graphics": 0, "other": 30}
    assert (worst["hottest"], worst["sampled"]) == ("FunctionCall", False)


def test_jank_follows_transforms():
    text = trace(MAIN, span("RunTask", 0, 60), span("parse", 0, 60),
                 span("RunTask", 100, 90), span("draw", 100, 80), span("helper", 100, 70))

    def hottest(*options):
        return [(row["duration_ms"], row["hottest"]) for row in ask("jank", "-", *options, stdin=text)["jank"]]

    assert hottest() == [(90, "helper"), (60, "parse")]
    assert hottest("--fold", "helper") == [(90, "draw"), (60, "parse")]
    assert hottest("--drop", "parse") == [(90, "helper")]


def test_chromium_dropped_frames():
    frames = [frame(1, 0), frame(2, 16), frame(2, 16, "STATE_PRESENTED_PARTIAL")]
    frames += [frame(3, 32, "STATE_PRESENTED_ALL"), frame(4, 48), frame(9, 200, smoothness=False)]
    events = [MAIN, span("RunTask", 0, 1), instant("DroppedFrame", 300, tid=2)]

    def dropped(*more):
        rows = ask("jank", "-", stdin=trace(*events, *more))["jank"]
        return [(row["tid"], row["start_ms"], row["dropped_frames"]) for row in rows]

    assert dropped(*(event for pair in frames for event in pair)) == [("1", 0, 2), ("1", 48, 1)]
    assert dropped() == [("1", 300, 1)]


def test_firefox_jank():
    delays = [0, 0, 10, 20, 30, 40, 50, 60, 70, 55, 65, 0, 50, 0]
    task = ("LongTask", 0, 80, {"type": "MainThreadLongTask"})
    skipped = [("SkippedComposite", time, None, None) for time in (0, 17)]
    text = firefox(firefox_thread(1, [task], delays), firefox_thread(2, skipped, delays, "Compositor"))
    assert janks(text) == [
        ("long-task", 0, 80, 80),
        ("input-delay", 10, 90, 70),
        ("dropped-frames", 0, 33.666667, 33.666667),
    ]
    worst = ask("jank", "-", stdin=text)["jank"][0]
    assert (worst["work_ms"]["script"], worst["work_ms"]["layout"]) == (40, 40)
    assert (worst["hottest"], worst["sampled"]) == ("run", True)


def test_a_real_recording_adds_up():
    for row in ask("markers", PAGE, "--network")["requests"]:
        assert abs(sum(row["phases_ms"].values()) - row["duration_ms"]) < 1e-6
    (row,) = ask("jank", PAGE)["jank"]
    assert abs(sum(row["work_ms"].values()) - row["duration_ms"]) < 1e-6
    assert "Input delay" in run("jank", PAGE).stdout
    assert "trips.csv" in run("markers", PAGE, "--network").stdout


tap.main()
