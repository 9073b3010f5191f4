"""Runs the real window on an X server and a session bus of its own, and drives it as a user would.

    with Window(profile, view="tree") as window:
        window.activate("search", "parse")
        window.key("ctrl+g")
        window.expect("selection", "parse_header")

Leaving the block closes the window, and fails unless the program then ends cleanly.
"""

import ast
import os
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from x11 import Pinger

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BACKDRAFT_BUILD", ROOT / "build"))
EXAMPLES = ROOT / "data" / "examples"
APP_ID = "dev.backdraft.Backdraft"
WINDOW_PATH = "/dev/backdraft/Backdraft/window/{}"
TIMEOUT_S = int(os.environ.get("BACKDRAFT_TEST_TIMEOUT_S", "60"))
QUIET = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}

# Room beside the window, for the source of a drag.
MARGIN_PX = 220

# This bus starts no services, so that a test never meets the desktop's portals.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <limit name="max_replies_per_connection">100000</limit>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""

# Without a compositor, GTK draws a thick frame and black shadows, which no desktop shows.
STYLE = """
window.solid-csd { padding: 0; box-shadow: none; }
popover > contents { box-shadow: none; border-radius: 0; }
"""


def wait_until(condition, what):
    """Return the first true value of condition(). `what` may be a function, for a late message."""
    deadline = time.monotonic() + TIMEOUT_S
    pause_s = 0.002
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(pause_s)
        pause_s = min(2 * pause_s, 0.03)
    return value


def to_variant(value):
    """Write a Python value in GVariant's text format."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"({', '.join(map(to_variant, value))})"
    if isinstance(value, Path):
        return "b'" + "".join(f"\\{byte:03o}" for byte in bytes(value)) + "'"
    return repr(value)


def from_variant(text):
    """Read a string, a boolean, a number or a tuple of numbers in GVariant's text format."""
    if text in ("true", "false"):
        return text == "true"
    if text[0] not in "'\"":
        text = re.sub(r"\bu?int\d+ ", "", text)
    return ast.literal_eval(text)


class Desktop(ExitStack):
    """An X server, a session bus and a home folder, all of which end with the block."""

    def __init__(self, size=(1280, 800), dark=False, env=None):
        super().__init__()
        self.size = size
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="backdraft-")))
        self.env = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "WAYLAND_"))},
            "ADW_DEBUG_COLOR_SCHEME": "prefer-dark" if dark else "prefer-light",
            "ADW_DISABLE_PORTAL": "1",
            "GDK_BACKEND": "x11",
            "GDK_DEBUG": "gl-disable",
            "GIO_USE_VFS": "local",
            "GSETTINGS_BACKEND": "memory",
            "GSK_RENDERER": "cairo",
            "GTK_A11Y": "none",
            "G_DEBUG": "fatal-warnings",
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.home),
            **(env or {}),
        }
        settings = self.home / ".config" / "gtk-4.0" / "settings.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text(
            "[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\ngtk-font-name=Cantarell 11\n"
        )
        settings.with_name("gtk.css").write_text(STYLE)
        (self.home / ".local" / "share").mkdir(parents=True)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def start(self):
        screen = f"{self.size[0] + MARGIN_PX}x{self.size[1]}x24"
        server = self.spawn(
            "Xvfb", "-displayfd", 1, "-screen", 0, screen, "-nolisten", "tcp", "-noreset", **QUIET
        )
        self.start_bus()
        self.env["DISPLAY"] = ":" + server.stdout.readline().strip()

    def start_bus(self):
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.spawn_bus()

    def spawn_bus(self):
        """Start a bus, and return its address."""
        config = self.home / "bus.conf"
        config.write_text(BUS_CONFIG.format(folder=self.home))
        bus = self.spawn("dbus-daemon", f"--config-file={config}", "--print-address", **QUIET)
        return bus.stdout.readline().strip()

    def spawn(self, *command, **options):
        """Start a process that ends with the block, at the latest."""
        process = subprocess.Popen(list(map(str, command)), env=self.env, **options)
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def run(self, *command, check=True):
        """Return what a command prints."""
        done = subprocess.run(
            list(map(str, command)),
            env=self.env,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        assert not check or done.returncode == 0, f"{command} failed: {done.stderr}"
        return done.stdout.strip()

    def xdotool(self, *words):
        return self.run("xdotool", *words)

    def find_x_window(self, *criteria):
        """Wait for a window that xdotool finds by `criteria`, and return its id."""
        search = ("xdotool", "search", "--onlyvisible", *criteria)
        return wait_until(lambda: self.run(*search, check=False), criteria).split()[0]


class Window(Desktop):
    """The program with one window. Whatever acts on it then waits until it has drawn the result."""

    def __init__(self, *files, view=None, stdin=None, wait=True, keeps_size=False, **options):
        super().__init__(**options)
        self.arguments = [*(["--view", view] if view else []), *files]
        self.stdin = stdin
        self.waits = wait
        self.keeps_size = keeps_size
        self.number = 1
        self.pinger = None

    def start(self):
        super().start()
        self.pinger = Pinger(self.env["DISPLAY"])
        self.callback(self.pinger.close)
        self.start_program()
        wait_until(lambda: self.state("status"), "the window's actions")
        self.id = self.find_x_window("--pid", self.process.pid)
        self.xdotool("mousemove", self.size[0] + MARGIN_PX - 1, self.size[1] - 1)
        self.xdotool("windowmove", self.id, 0, 0)
        if not self.keeps_size:
            self.xdotool("windowsize", self.id, *self.size)
        self.xdotool("windowfocus", self.id)
        self.settle()

    def start_program(self):
        self.process = self.spawn(BUILD / "backdraft", *self.arguments, stdin=self.stdin)

    def __exit__(self, kind, *details):
        try:
            if kind is None:
                self.quit()
        finally:
            super().__exit__(kind, *details)

    def quit(self):
        if self.process.poll() is None:
            self.call("Activate", "quit", "[]", "{}", path="/dev/backdraft/Backdraft", check=False)
        status = self.process.wait(TIMEOUT_S)
        assert status == 0, f"the program ended with status {status}"

    def call(self, method, *arguments, path=None, check=True):
        path = path or WINDOW_PATH.format(self.number)
        target = ("-d", APP_ID, "-o", path, "-m", f"org.gtk.Actions.{method}")
        return self.run("gdbus", "call", "--session", *target, *arguments, check=check)

    def describe(self, action):
        assert self.process.poll() is None, f"the program ended with {self.process.returncode}"
        return self.call("Describe", action, check=False)

    def state(self, action):
        """The state of one of the window's actions, or None."""
        found = re.search(r"\[<(.*)>\]\),\)$", self.describe(action), re.DOTALL)
        return from_variant(found[1]) if found else None

    def is_enabled(self, action):
        return self.describe(action).startswith("((true")

    def expect(self, action, value):
        """Wait until an action has this state."""
        wait_until(
            lambda: self.state(action) == value,
            lambda: f"{action} to be {value!r}; it is {self.state(action)!r}",
        )

    def settle(self, pause_s=0.0):
        """Wait until the window has read its input, and drawn the result."""
        time.sleep(pause_s)
        self.wait_for_input()
        if self.waits:
            self.call("Activate", "status", "[]", "{}", check=False)
        self.wait_for_result()

    def wait_for_input(self):
        if self.pinger:
            self.pinger.ping(int(self.id))
            wait_until(self.pinger.is_answered, "the window to read its input")

    def list_x_windows(self):
        """The window itself, and the dialogs and popups that are on show."""
        return self.xdotool("search", "--onlyvisible", "--pid", self.process.pid).split()

    def dismiss(self):
        """Press Escape in a dialog, or else in the window, where it closes a popup."""
        dialogs = [other for other in self.list_x_windows() if other != self.id]
        for dialog in dialogs:
            self.run("xdotool", "windowfocus", dialog, check=False)
        self.key("Escape")
        self.xdotool("windowfocus", self.id)

    def wait_for_result(self):
        if self.waits:
            wait_until(lambda: self.state("status") != "loading", "the window to finish loading")

    def activate(self, action, value=None, check=True):
        parameter = "[]" if value is None else f"[<{to_variant(value)}>]"
        self.call("Activate", action, parameter, "{}", check=check)
        self.wait_for_result()

    def key(self, *keys):
        self.xdotool("key", *keys)
        self.settle()

    def type(self, text):
        self.xdotool("type", text)
        self.settle(0.3)

    def hover(self, x, y):
        self.xdotool("mousemove", x, y)
        self.settle()

    def click(self, x, y, button=1, count=1):
        """GTK times a double click by its own clock, so the presses must arrive together."""
        self.hover(x, y)
        self.xdotool("click", "--repeat", count, "--delay", 0, button)
        self.settle()

    def drag(self, x, y, to_x, to_y, release=True):
        """A drag is only recognised when the pointer takes several steps, with pauses."""
        self.xdotool("mousemove", x, y, "sleep", 0.1, "mousedown", 1, "sleep", 0.2)
        for part in (0.03, 0.08, 0.5, 0.97, 1):
            step = round(x + (to_x - x) * part), round(y + (to_y - y) * part)
            self.xdotool("mousemove", *step, "sleep", 0.15)
        if release:
            self.xdotool("mouseup", 1)
        self.settle()

    def drop(self, *files, at=(400, 400), release=True):
        """Drag files from another program to a point of the window."""
        source = self.spawn(BUILD / "tests" / "gui" / "drag-source", *files)
        source_id = self.find_x_window("--pid", source.pid)
        self.xdotool("windowmove", "--sync", source_id, self.size[0] + 10, 100, "sleep", 0.4)
        self.drag(self.size[0] + 150, 200, *at, release=release)
        self.xdotool("windowfocus", self.id)

    def title(self):
        return self.xdotool("getwindowname", self.id)

    def screenshot(self, path):
        """Save the window's part of the screen, with the popovers over it."""
        area = f"{self.size[0]}x{self.size[1]}+0+0"
        self.run("import", "-silent", "-window", "root", "-crop", area, "+repage", "-strip", path)

    def pixel(self, x, y):
        """The red, green and blue of a point, from 0 to 255."""
        area = f"1x1+{x}+{y}"
        text = self.run("import", "-silent", "-window", "root", "-crop", area, "-depth", 8, "txt:-")
        return tuple(bytes.fromhex(re.search(r"#([0-9A-F]{6})", text)[1]))
