"""Real recordings in which every name that a program or a page could choose is a hostile one."""

import gzip
import json
import re

import heap
from cli import EXAMPLES

MARKUP = "<b>&amp;_x</i>"
CONTROLS = "\x1b[2J\x07\x08\r\n\x9b\u200f\u202e\u2066\u2028\uffff"
LONG = "W" * 20_000

# What must not reach a terminal, a label or a screen reader as it is.
RAW = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def taint(text):
    return f"{MARKUP}{CONTROLS}{text}"


def _spoil(value, keys, key=None):
    if isinstance(value, dict):
        return {k: _spoil(v, keys, k) for k, v in value.items()}
    if isinstance(value, list):
        return [_spoil(item, keys, key) for item in value]
    is_chosen = isinstance(value, str) and key in keys and not value.startswith("(")
    return taint(value) if is_chosen else value


def _read(name):
    return json.loads(gzip.decompress((EXAMPLES / name).read_bytes()))


def _write(folder, suffix, document):
    path = folder / f"{MARKUP}{CONTROLS}{suffix}".replace("/", "")
    path.write_text(json.dumps(document))
    return path


def write_trace(folder):
    """A Chromium trace, with samples, markers, requests and an objective."""
    trace = _read("chromium-click.json.gz")
    events = _spoil(trace["traceEvents"], {"functionName", "url", "scriptName", "mimeType"})
    for event in events:
        if event["ph"] == "M" and "name" in event["args"]:
            event["args"]["name"] = taint(event["args"]["name"])
        elif event["ph"] == "X" and event["name"] != "RunTask" or "user_timing" in event["cat"]:
            event["name"] = taint(event["name"])

    longest = max((event for event in events if event["ph"] == "X"), key=lambda e: e.get("dur", 0))
    events.append({**longest, "name": taint(LONG), "args": {taint("key"): taint(LONG)}})
    events.append({"ph": "E", "pid": 1, "tid": 1, "ts": longest["ts"], "name": taint("unopened")})
    return _write(folder, "trace.json", {"traceEvents": events})


def write_heap(folder):
    """A heap snapshot, with classes, properties, variables, scripts, strings and detached DOM."""
    shop = heap.Shop()
    shop.top.link(LONG, shop.add(LONG, 50))
    snapshot = shop.document()
    own = {"", "shared", "script", "name", "context", "table", "system / Context"}
    snapshot["strings"] = [text if text in own else taint(text) for text in snapshot["strings"]]
    return _write(folder, "shop.heapsnapshot", snapshot)


def write_allocations(folder):
    """A Firefox profile, with categories, libraries, allocations and collections."""
    profile = _read("firefox-gc.json.gz")
    keys = {"processName", "product", "debugName", "path", "className", "reason", "label"}
    processes = [_spoil(profile, keys)]
    for process in processes:
        processes += process.get("processes", [])
        for named in process["meta"].get("categories", []) + process["libs"] + process["threads"]:
            named["name"] = taint(named["name"])
        for owner in [process.get("shared", {}), *process["threads"]]:
            for key in owner.keys() & {"stringArray", "stringTable"}:
                owner[key] = [text if "GC" in text else taint(text) for text in owner[key]]
    return _write(folder, "firefox.json", processes[0])


def write_long_names(folder):
    """A V8 profile whose heaviest function, and its file, have very long names."""
    frames = [("(root)", ""), (taint(LONG), f"file:///{taint(LONG)}"), (taint("leaf"), taint("url"))]
    nodes = [
        {"id": number, "callFrame": {"functionName": name, "url": url}, "children": [number + 1]}
        for number, (name, url) in enumerate(frames, 1)
    ]
    nodes[-1]["children"] = []
    samples = {"samples": [2] * 9 + [3], "timeDeltas": [1000] * 10}
    return _write(folder, "v8.json", {"nodes": nodes, "startTime": 0, "endTime": 11_000, **samples})
