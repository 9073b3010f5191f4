"""Backtrack on Firefox's markers: a recording of our own page, and written-out profiles."""

import itertools
import json

import tap
from cli import FIXTURES, ask

INSTANT, INTERVAL = 0, 1


def marker(name, start, end=None, **fields):
    return name, start, end, fields


def event(kind, start, end, **fields):
    return marker("DOMEvent", start, end, type="DOMEvent", eventType=kind, **fields)


def mark(time):
    return marker("UserTiming", time, type="UserTiming", name_="done", entryType="mark")


def request(url, start, end, mime, id_):
    fields = {"type": "Network", "id": id_, "URI": url}
    times = {"requestStart": start + 1, "responseStart": end - 2, "responseEnd": end - 1}
    return [
        marker("Load", start, start, status="STATUS_START", **fields),
        marker("Load", start, end, status="STATUS_STOP", contentType=mime, **times, **fields),
    ]


def thread(name, markers, pid=1, tid=1):
    rows = [
        [row, start, end or 0, INSTANT if end is None else INTERVAL, 0, {k.rstrip("_"): v for k, v in fields.items()}]
        for row, (_, start, end, fields) in enumerate(markers)
    ]
    schema = dict(zip(("name", "startTime", "endTime", "phase", "category", "data"), range(6)))
    return {
        "name": name,
        "pid": pid,
        "tid": tid,
        "markers": {"schema": schema, "data": rows},
        "samples": {"schema": {"stack": 0, "time": 1}, "data": []},
        "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": []},
        "frameTable": {"schema": {"location": 0}, "data": []},
        "stringTable": [row[0] for row in markers],
    }


def walk(*threads, objective="done"):
    meta = {"version": 34, "startTime": 0, "interval": 1, "categories": [{"name": "Other"}]}
    text = json.dumps({"meta": meta, "libs": [], "threads": threads, "processes": []})
    return ask("backtrack", "-", "--objective", objective, stdin=text)


def steps(path):
    """Kinds and their lengths in whole milliseconds, without the shortest."""
    rows = [(s["kind"], round(s["end_ms"] - s["start_ms"])) for s in path["segments"]]
    groups = itertools.groupby((row for row in rows if row[1] > 0), key=lambda row: row[0])
    return [(kind, sum(row[1] for row in group)) for kind, group in groups]


def test_the_recorded_page_gives_the_planted_chain():
    path = ask("backtrack", FIXTURES / "firefox-seats.json.gz", "--objective", "seats-shown")
    script = "http://localhost:8000/layout.js"
    planted = [
        ("run", "click"),
        ("timer", "loadLayoutScript"),
        ("queue", "loadLayoutScript"),
        ("network", script),
        ("queue", "background compile"),
        ("run", script),
        ("timer", "widenSeats"),
        ("run", "widenSeats"),
        ("run", "RefreshDriverTick"),
    ]
    rest = ((s["kind"], s["name"]) for s in path["segments"])
    functions = {name for s in path["segments"] for name in s["functions"]}
    blockers = [b for s in path["segments"] for b in s["blockers"] if b["name"] == "sendAnalytics"]

    assert all(step in rest for step in planted)
    assert (path["origin"]["name"], round(path["by_kind_ms"]["timer"])) == ("click", 60)
    assert {"onChooseSeats", "layOutSeats", "onSeatsAdded", "onSeatsResized"} <= functions
    assert "sendAnalytics" not in functions
    assert [(b["related"], b["started_by"]) for b in blockers] == [(False, "click")]


def test_a_round_trip_to_a_worker_is_inferred():
    page = [
        event("click", 10, 15, latency=4),
        marker("Worker.postMessage", 14, 14.1, name_="w.js"),
        marker("EventQueueInternal::PutEvent", 14.05),
        marker("setTimeout callback", 30, 60, name_="setTimeout handler with interval 0ms: poll (a.js:1)"),
        event("message", 60, 70),
        mark(65),
    ]
    worker = [event("message", 16, 40), marker("EventQueueInternal::PutEvent", 40)]
    path = walk(thread("GeckoMain", page), thread("DOM Worker", worker, tid=2))
    reply = path["segments"][-2]

    assert steps(path) == [("queue", 4), ("run", 4), ("queue", 2), ("run", 24), ("queue", 20), ("run", 5)]
    assert reply["inferred"] and [(b["name"], b["related"]) for b in reply["blockers"]] == [("poll", False)]


def test_a_runnable_belongs_to_the_latest_dispatch_of_its_id():
    page = [
        event("keydown", 1, 3),
        marker("TaskController::AddTask", 2, flow="a1"),
        event("click", 10, 15),
        marker("TaskController::AddTask", 12, flow="a1"),
        marker("Runnable", 20, 30, name_="Update", runnable="a1"),
        mark(25),
    ]
    path = walk(thread("GeckoMain", page))

    assert path["origin"]["name"] == "click"
    assert steps(path) == [("run", 2), ("queue", 8), ("run", 5)]


def test_a_message_links_two_processes():
    message = {"type": "IPC", "messageSeqno": 7, "messageType": "PContent::Msg_A", "phase": "endpoint"}
    sender = [event("click", 10, 15), marker("IPC", 12, otherPid=2, direction="sending", **message)]
    receiver = [marker("IPC", 20, otherPid=1, direction="receiving", **message), event("a", 20, 30), mark(26)]
    path = walk(thread("GeckoMain", sender), thread("GeckoMain", receiver, pid=2, tid=2))

    assert steps(path) == [("run", 2), ("queue", 8), ("run", 6)]
    assert path["segments"][1]["name"] == "PContent::Msg_A"


def test_first_paint_waits_for_the_style_sheet():
    page = [
        marker("Navigation::Start", 10),
        *request("http://a/", 10, 50, "text/html", 1),
        marker("HTMLParserTreeOps", 51, 56),
        *request("http://a/a.css", 55, 90, "text/css", 2),
        *request("http://a/a.png", 55, 95, "image/png", 3),
        marker("RefreshDriverTick", 100, 106),
        marker("FirstContentfulPaint", 10, 105, name_="Contentful paint after 95ms for URL http://a/"),
    ]
    path = walk(thread("GeckoMain", page), objective="firstContentfulPaint")

    assert path["origin"]["name"] == "navigation"
    assert steps(path) == [("network", 41), ("run", 4), ("network", 35), ("frame", 10), ("run", 5)]
    assert [part["name"] for part in path["sub_objectives"]] == ["http://a/a.css"]


def test_a_move_in_a_frame_does_not_cause_its_callbacks():
    frame = [marker("RefreshDriverTick", 20, 30), event("mousemove", 20, 21, latency=2)]
    page = [event("click", 10, 15), *frame, marker("requestAnimationFrame callbacks", 22, 26), mark(25)]
    moves = [event("mousemove", time, time + 1) for time in (40, 50, 60)]

    assert walk(thread("GeckoMain", page))["origin"] is None
    assert walk(thread("GeckoMain", page + moves))["origin"]["name"] == "click"


def test_an_input_event_follows_from_its_key():
    page = [event("keypress", 10, 11, latency=3), event("input", 11.2, 20), mark(15)]

    assert walk(thread("GeckoMain", page))["total_ms"] == 8


def test_a_database_request_and_its_commit_are_followed():
    def ipc(time, direction, name):
        return marker("IPC", time, type="IPC", direction=direction, messageType=name, phase="endpoint")

    page = [
        event("click", 10, 15),
        ipc(12, "sending", "PBackgroundIDBTransaction::Msg_PBackgroundIDBRequestConstructor"),
        event("keydown", 70, 75),
        ipc(80, "receiving", "PBackgroundIDBRequest::Msg___delete__"),
        event("success", 80.1, 82),
        ipc(82.1, "sending", "PBackgroundIDBTransaction::Msg_Commit"),
        ipc(90, "receiving", "PBackgroundIDBTransaction::Msg_Complete"),
        event("complete", 90.1, 95),
        mark(93),
    ]
    path = walk(thread("GeckoMain", page))

    assert path["origin"]["name"] == "click"
    assert steps(path) == [("run", 2), ("io", 68), ("run", 2), ("io", 8), ("run", 3)]


def test_neither_a_neighbour_nor_a_scripted_click_is_an_origin():
    page = [event("click", 1, 5), event("storage", 5.01, 20), event("click", 8, 12), mark(10)]

    assert walk(thread("GeckoMain", page))["origin"] is None


tap.main()
