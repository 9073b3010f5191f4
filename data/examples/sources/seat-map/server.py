"""Serves the seat-map page with its planted delays. Any browser's recorder can use it."""

import functools
import http.server
import threading
import time
from pathlib import Path

HERE = Path(__file__).parent

# Browsers parse only large scripts in the background.
PADDING = "".join(f"function fare{n}(seat) {{ return seat * {n}; }}\n" for n in range(4000))


class Handler(http.server.SimpleHTTPRequestHandler):
    def reply(self, text, content_type="text/plain"):
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        if self.path == "/layout.js":
            time.sleep(0.08)
            self.reply((HERE / "layout.js").read_text() + PADDING, "text/javascript")
        elif self.path in ("/ready", "/done"):
            self.reply("ok")
            getattr(self.server, self.path[1:]).set()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


def serve(port):
    """Returns a running server. Its events `ready` and `done` tell when to click and to stop."""
    handler = functools.partial(Handler, directory=HERE)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", port), handler)
    server.ready, server.done = threading.Event(), threading.Event()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
