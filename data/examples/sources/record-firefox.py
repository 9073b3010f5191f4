#!/usr/bin/env python3
"""Record one of our pages with Firefox's profiler, and trim the result into an example.

    record-firefox.py page|gc|seats OUT.json.gz

Needs firefox-esr, Xvfb, xdotool and iproute2. It runs in a network namespace of its own, so the
browser can reach only the server in this script.
"""

import contextlib
import functools
import gzip
import http.server
import json
import os
import random
import runpy
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from trim_firefox import trim

PORT = 8000
DISPLAY = ":1"
BUTTON_CENTERS = [(170, 30), (510, 30), (850, 30)]

HERE = Path(__file__).parent

PREFERENCES = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.allow_scripts_to_close_windows": True,
    "dom.ipc.tabs.shutdownTimeoutSecs": 0,  # the page's process needs time to hand in its profile
    "network.manage-offline-status": False,
    "privacy.reduceTimerPrecision": False,
    "termsofuse.bypassNotification": True,
}


def make_trips():
    rand = random.Random(1)
    lines = []
    for _ in range(60_000):
        start = f"2024-06-01T{rand.randrange(6, 23):02}:{rand.randrange(60):02}:00Z"
        stations = [int(280 * rand.random() ** 2) for _ in range(2)]
        lines.append(f"{start}, {rand.randrange(3, 50)}, {stations[0]}, {stations[1]}\n")
    return "".join(lines).encode()


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


class Handler(http.server.SimpleHTTPRequestHandler):
    """Serves the page and its data, and plays the user: each /next brings one real click."""

    trips = make_trips()
    clicks = list(BUTTON_CENTERS)

    def reply(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        if self.path == "/trips.csv":
            time.sleep(0.12)
            self.reply(self.trips)
        elif self.path != "/next":
            super().do_GET()
        elif self.clicks:
            self.reply(b"clicking")
            xdotool("mousemove", *self.clicks.pop(0), "click", 1)
        else:
            self.reply(b"done")

    def log_message(self, *_):
        pass


def serve_bike_share():
    handler = functools.partial(Handler, directory=HERE / "bike-share")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", PORT), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()


def serve_seat_map():
    server = runpy.run_path(str(HERE / "seat-map" / "server.py"))["serve"](PORT)

    def play_user():
        server.ready.wait()
        time.sleep(6)  # the browser is still starting
        xdotool("mousemove", *BUTTON_CENTERS[0], "click", 1)
        server.done.wait()
        xdotool("key", "ctrl+w")

    threading.Thread(target=play_user, daemon=True).start()


# Server, query, profiler features, first and last mark to keep, milliseconds to keep before them.
RECORDINGS = {
    "page": (serve_bike_share, "", "js,cpu,memory", "page-ready", "replay-done", 0),
    "gc": (serve_bike_share, "?frames=60", "js,cpu,memory,jsallocations", "route-shown", "replay-done", 0),
    "seats": (serve_seat_map, "", "js,cpu,flows", "seats-shown", "seats-shown", 600),
}


@contextlib.contextmanager
def display():
    # The abstract socket that is left belongs to the namespace, so any display number is free.
    options = "-screen 0 1024x768x24 -nolock -nolisten tcp -nolisten unix".split()
    with subprocess.Popen(["Xvfb", DISPLAY, *options]) as server:
        try:
            time.sleep(1)
            yield
        finally:
            server.terminate()


def run_firefox(home, query, features):
    settings = home / "settings"
    settings.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
    (settings / "user.js").write_text("".join(lines))
    environment = {
        "DISPLAY": DISPLAY,
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "PATH": "/usr/bin:/bin",
        "MOZ_PROFILER_SHUTDOWN": str(home / "raw.json"),
        "MOZ_PROFILER_STARTUP": "1",
        "MOZ_PROFILER_STARTUP_FEATURES": features,
        "MOZ_PROFILER_STARTUP_FILTERS": "GeckoMain,DOM Worker",
        "MOZ_PROFILER_STARTUP_INTERVAL": "1",
    }
    options = ["--no-remote", "--kiosk", "--width", "1024", "--height", "768"]
    command = ["firefox-esr", *options, "--profile", settings, f"http://localhost:{PORT}/{query}"]
    subprocess.run(command, env=environment, check=True, timeout=80)
    return json.loads((home / "raw.json").read_text())


def main():
    if len(sys.argv) != 3 or sys.argv[1] not in RECORDINGS:
        sys.exit(__doc__)
    if "BD_IN_NAMESPACE" not in os.environ:
        os.environ["BD_IN_NAMESPACE"] = "1"
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        os.execvp("unshare", ["unshare", "--net", *as_root, sys.executable, "-B", *sys.argv])

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    os.environ["DISPLAY"] = DISPLAY
    serve, query, features, *cut = RECORDINGS[sys.argv[1]]
    serve()
    with display(), tempfile.TemporaryDirectory() as home:
        profile = trim(run_firefox(Path(home), query, features), *cut)
        text = json.dumps(profile, separators=(",", ":")).replace(home, "/home/user")
    Path(sys.argv[2]).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
