#!/usr/bin/env python3
"""Record one click on the seat-map page with Chromium, and trim the trace into an example.

    record-chromium.py flows|devtools OUT.json.gz

Needs chromium and iproute2. It runs in a network namespace of its own, so the browser can reach
only the page's server.
"""

import fcntl
import gzip
import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PORT = 8000
MARGIN_US = 30_000

DEVTOOLS = [
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-v8.cpu_profiler",
    "loading",
    "v8",
    "v8.execute",
]
CATEGORIES = {"devtools": DEVTOOLS, "flows": [*DEVTOOLS, "toplevel", "toplevel.flow"]}


class Browser:
    """Chromium, driven through the DevTools protocol on descriptors 3 and 4."""

    def __init__(self, home):
        their_input, self.commands = os.pipe()
        self.replies, their_output = os.pipe()
        theirs = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
        options = "--headless --no-sandbox --disable-gpu --no-first-run --remote-debugging-pipe"
        script = f'exec chromium {options} --user-data-dir="$HOME" 3<&{theirs[0]} 4>&{theirs[1]}'
        self.process = subprocess.Popen(
            ["bash", "-c", script],
            env={"HOME": home, "PATH": "/usr/bin:/bin"},
            pass_fds=theirs,
            stderr=subprocess.DEVNULL,
        )
        for end in (their_input, their_output, *theirs):
            os.close(end)
        self.unread, self.last_id, self.events = b"", 0, []

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += os.read(self.replies, 1 << 20) or sys.exit("Chromium has gone")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if message.get("method") == "Tracing.dataCollected":
            self.events += message["params"]["value"]
        return message

    def call(self, method, session=None, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params}
        if session:
            command["sessionId"] = session
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message["result"]


def record(browser, server, categories):
    target = browser.call("Target.createTarget", url=f"http://localhost:{PORT}/")["targetId"]
    page = browser.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
    server.ready.wait(40)
    time.sleep(2)

    config = {"includedCategories": categories, "excludedCategories": ["*"]}
    browser.call("Tracing.start", page, traceConfig=config)
    time.sleep(1)
    for kind in ("mousePressed", "mouseReleased"):
        click = {"x": 100, "y": 30, "button": "left", "clickCount": 1}
        browser.call("Input.dispatchMouseEvent", page, type=kind, **click)
        time.sleep(0.08)
    server.done.wait(20)

    browser.call("Tracing.end", page)
    while browser.receive().get("method") != "Tracing.tracingComplete":
        pass
    browser.call("Browser.close")
    return browser.events


def trim(events):
    """Keeps the page's process: its names and samples, and its events around the click."""
    mark = next(event for event in events if event["name"] == "seats-shown")
    start = min(event["ts"] for event in events if event["name"] == "EventTiming")

    def is_kept(event):
        if event["ph"] in "MP":
            return event["name"] in ("thread_name", "process_name", "Profile", "ProfileChunk")
        return start - MARGIN_US <= event["ts"] <= mark["ts"] + MARGIN_US

    return [event for event in events if event["pid"] == mark["pid"] and is_kept(event)]


def main():
    if len(sys.argv) != 3 or sys.argv[1] not in CATEGORIES:
        sys.exit(__doc__)
    if "BD_IN_NAMESPACE" not in os.environ:
        os.environ["BD_IN_NAMESPACE"] = "1"
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        os.execvp("unshare", ["unshare", "--net", *as_root, sys.executable, "-B", *sys.argv])

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = runpy.run_path(str(Path(__file__).parent / "seat-map" / "server.py"))["serve"](PORT)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        browser = Browser(home)
        try:
            events = trim(record(browser, server, CATEGORIES[sys.argv[1]]))
        finally:
            browser.process.terminate()
            browser.process.wait()

    text = json.dumps({"traceEvents": events}, separators=(",", ":"))
    Path(sys.argv[2]).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
