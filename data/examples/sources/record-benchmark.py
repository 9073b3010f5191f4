#!/usr/bin/env python3
"""Record the small benchmark, and trim the result into an example.

    record-benchmark.py chromium|firefox old|new OUT.json.gz

It needs what record-chromium.py or record-firefox.py does, and runs in a network namespace too.
"""

import functools
import gzip
import http.server
import json
import os
import runpy
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from trim_firefox import trim

HERE = Path(__file__).parent
CHROMIUM = runpy.run_path(str(HERE / "record-chromium.py"))
FIREFOX = runpy.run_path(str(HERE / "record-firefox.py"))
done = threading.Event()


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/done":
            return super().do_GET()
        self.send_response(204)
        self.end_headers()
        done.set()

    def log_message(self, *_):
        pass


def trim_trace(events):
    """Keeps the page's main thread during the benchmark, and its samples."""
    start, end = (next(e for e in events if e["name"] == f"benchmark-{edge}") for edge in ("start", "end"))

    def is_kept(event):
        if event["ph"] in "MP":
            return event["name"] in ("thread_name", "process_name", "Profile", "ProfileChunk")
        is_whole = event["ph"] in "XI" or "blink.user_timing" in event["cat"]
        is_shown = "devtools.timeline" in event["cat"] or "blink.user_timing" in event["cat"]
        return is_whole and is_shown and event["tid"] == start["tid"] and start["ts"] - 1000 <= event["ts"] <= end["ts"]

    return {"traceEvents": [event for event in events if event["pid"] == start["pid"] and is_kept(event)]}


def record_chromium(home, query):
    browser = CHROMIUM["Browser"](home)
    try:
        url = f"http://localhost:{CHROMIUM['PORT']}/{query}"
        target = browser.call("Target.createTarget", url=url)["targetId"]
        page = browser.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        time.sleep(3)
        config = {"includedCategories": CHROMIUM["DEVTOOLS"], "excludedCategories": ["*"]}
        browser.call("Tracing.start", page, traceConfig=config)
        done.wait(120)
        browser.call("Tracing.end", page)
        while browser.receive().get("method") != "Tracing.tracingComplete":
            pass
        browser.call("Browser.close")
    finally:
        browser.process.terminate()
        browser.process.wait()
    return trim_trace(browser.events)


def record_firefox(home, query):
    with FIREFOX["display"]():
        return trim(FIREFOX["run_firefox"](Path(home), query + "&close", "js"), "benchmark-start", "benchmark-end", 0)


def main():
    recorders = {"chromium": record_chromium, "firefox": record_firefox}
    if len(sys.argv) != 4 or sys.argv[1] not in recorders:
        sys.exit(__doc__)
    if "BD_IN_NAMESPACE" not in os.environ:
        os.environ["BD_IN_NAMESPACE"] = "1"
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        os.execvp("unshare", ["unshare", "--net", *as_root, sys.executable, "-B", *sys.argv])

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    handler = functools.partial(Handler, directory=HERE / "benchmark")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", CHROMIUM["PORT"]), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        profile = recorders[sys.argv[1]](home, f"?build={sys.argv[2]}")
        text = json.dumps(profile, separators=(",", ":")).replace(home, "/home/user")
    Path(sys.argv[3]).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
