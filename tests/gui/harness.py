"""Runs the real window on an X server and a session bus of its own, and drives it as a user would.

    with Window(profile, view="tree") as window:
        window.activate("search", "parse")
        window.key("ctrl+g")
        window.expect("selection", "parse_header")
        window.click(window.find("Call tree", row=2))

Leaving the block closes the window, and fails unless the program then ends cleanly.

Nothing here depends on the machine's speed. Each step waits until the window has drawn its result,
and tests neither sleep nor know where on the screen a thing is: they ask with find().
"""

import ast
import atexit
import os
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from bus import Bus, BusError
from x11 import Server

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BACKDRAFT_BUILD", ROOT / "build"))
EXAMPLES = ROOT / "data" / "examples"
APP_ID = "dev.backdraft.Backdraft"
APP_PATH = "/dev/backdraft/Backdraft"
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

# GTK counts clicks by a timer, so a slow machine would split a double click, and a fast one would
# join two clicks. With these settings, clicks count together just when they are on the same pixel.
# GTK 4.8 leaks a date whenever it looks for recent files that are too old.
SETTINGS = """[Settings]
gtk-double-click-time=3600000
gtk-double-click-distance=1
gtk-enable-animations=0
gtk-cursor-blink=0
gtk-font-name=Cantarell 11
gtk-recent-files-max-age=-1
"""

# Without a compositor, GTK draws a thick frame and black shadows, which no desktop shows.
STYLE = """
window.solid-csd { padding: 0; box-shadow: none; }
popover > contents { box-shadow: none; border-radius: 0; }
"""


def wait_until(condition, what):
    """Return the first true value of condition(). `what` may be a function, for a late message."""
    deadline = time.monotonic() + TIMEOUT_S
    pause_s = 0.001
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what() if callable(what) else what}")
        time.sleep(pause_s)
        pause_s = min(1.5 * pause_s, 0.03)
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


class Area(NamedTuple):
    """A part of the screen, or one point. The pointer is aimed at its middle."""

    x: int
    y: int
    width: int = 1
    height: int = 1

    def at(self, across=0.5, down=0.5):
        """The point at these shares of the width and the height."""
        return Area(self.x + int(across * (self.width - 1)), self.y + int(down * (self.height - 1)))

    def moved(self, right):
        return self._replace(x=self.x + right)

    def level_with(self, other):
        return self._replace(y=other.y, height=other.height)


idle_servers = []


@contextmanager
def borrow_server(size):
    """An X server takes longer to start than the program, so the tests of a script share one."""
    server = next((server for server in idle_servers if server.size == size), None)
    if server:
        idle_servers.remove(server)
    else:
        server = Server(size)
        atexit.register(server.close)

    server.set_button(1, False)
    server.move_pointer(size[0] - 1, size[1] - 1)
    yield server
    idle_servers.append(server)


class Desktop(ExitStack):
    """An X server with no other window on it, a session bus and a home folder, for one block."""

    def __init__(self, size=(1280, 800), dark=False, env=None):
        super().__init__()
        self.size = size
        self.x = None
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="backdraft-")))
        self.env = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "WAYLAND_"))},
            "ADW_DEBUG_COLOR_SCHEME": "prefer-dark" if dark else "prefer-light",
            "ADW_DISABLE_PORTAL": "1",
            "BACKDRAFT_LOCATE": "1",
            "GDK_BACKEND": "x11",
            "GDK_DEBUG": "gl-disable",
            "GIO_USE_VFS": "local",
            "GSETTINGS_BACKEND": "memory",
            "GSK_RENDERER": "cairo",
            "GTK_A11Y": "test",
            "G_DEBUG": "fatal-warnings",
            "HOME": str(self.home),
            # GTK draws icons in threads, through libraries whose locks ThreadSanitizer cannot see.
            "TSAN_OPTIONS": "ignore_noninstrumented_modules=1 " + os.environ.get("TSAN_OPTIONS", ""),
            "XDG_RUNTIME_DIR": str(self.home),
            **(env or {}),
        }
        settings = Path(self.env.get("XDG_CONFIG_HOME", self.home / ".config")) / "gtk-4.0"
        settings.mkdir(parents=True, exist_ok=True)
        (settings / "settings.ini").write_text(SETTINGS)
        (settings / "gtk.css").write_text(STYLE)
        (self.home / ".local" / "share").mkdir(parents=True)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def start(self):
        self.x = self.enter_context(borrow_server((self.size[0] + MARGIN_PX, self.size[1])))
        self.env["DISPLAY"] = self.x.name
        self.start_bus()

    def start_bus(self):
        self.bus = self.spawn_bus()
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self.bus.address

    def spawn_bus(self):
        config = self.home / "bus.conf"
        config.write_text(BUS_CONFIG.format(folder=self.home))
        daemon = self.spawn("dbus-daemon", f"--config-file={config}", "--print-address", **QUIET)
        bus = Bus(daemon.stdout.readline().strip(), TIMEOUT_S)
        self.callback(bus.close)
        return bus

    def spawn(self, *command, **options):
        """Start a process that ends with the block, at the latest."""
        process = subprocess.Popen(list(map(str, command)), env=self.env, **options)
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    def run(self, *command):
        """Return what a command prints."""
        done = subprocess.run(
            list(map(str, command)),
            env=self.env,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        assert done.returncode == 0, f"{command} failed: {done.stderr}"
        return done.stdout.strip()

    def wait_for_input(self, x_window):
        """Wait until a window's program has read its input, and what it has drawn is on show."""
        self.x.ping(x_window)
        wait_until(lambda: self.x.is_answered(x_window), "the window to read its input")


class Window(Desktop):
    """The program with one window. Whatever acts on it then waits until it has drawn the result."""

    def __init__(self, *files, view=None, stdin=None, wait=True, keeps_size=False, **options):
        super().__init__(**options)
        self.arguments = [*(["--view", view] if view else []), *files]
        self.stdin = stdin
        self.waits = wait
        self.keeps_size = keeps_size
        self.number = 1
        self.clicked = set()

    def start(self):
        super().start()
        self.start_program()
        wait_until(lambda: self.state("status"), "the window's actions")
        self.id = wait_until(self.list_x_windows, "the window")[0]
        self.x.move_window(self.id, 0, 0)
        if not self.keeps_size:
            self.x.resize_window(self.id, *self.size)
        self.focus_on(self.id)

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
            self.call("Activate", "quit", path=APP_PATH, check=False)
        status = self.process.wait(TIMEOUT_S)
        assert status == 0, f"the program ended with status {status}"

    def call(self, method, action=None, value=None, path=None, check=True):
        """Call a method of org.gtk.Actions. Without `check`, a refusal gives an empty answer."""
        arguments = f"({action!r},)" if action else "()"
        if method == "Activate":
            parameter = "@av []" if value is None else f"[<{to_variant(value)}>]"
            arguments = f"({action!r}, {parameter}, @a{{sv}} {{}})"
        try:
            path = path or f"{APP_PATH}/window/{self.number}"
            return self.bus.call(APP_ID, path, f"org.gtk.Actions.{method}", arguments)
        except BusError:
            if check:
                raise
            return ""

    def describe(self, action, path=None):
        assert self.process.poll() in (None, 0), f"the program ended with {self.process.returncode}"
        return self.call("Describe", action, path=path, check=False)

    def state(self, action, path=None):
        """The state of one of the window's actions, or None."""
        found = re.search(r"\[<(.*)>\]\),\)$", self.describe(action, path), re.DOTALL)
        return from_variant(found[1]) if found else None

    def is_enabled(self, action):
        return self.describe(action).startswith("((true")

    def expect(self, action, value):
        """Wait until an action has this state."""
        wait_until(
            lambda: self.state(action) == value,
            lambda: f"{action} to be {value!r}; it is {self.state(action)!r}",
        )

    def settle(self):
        """Wait until the window has read its input, and the result is on the screen."""
        if self.x:
            self.wait_for_input(self.id)
        if self.waits:
            self.call("Activate", "status", check=False)
            wait_until(lambda: self.state("status") != "loading", "the window to finish loading")
        if self.x:
            self.wait_for_input(self.id)

    def activate(self, action, value=None, check=True):
        self.call("Activate", action, value, check=check)
        self.settle()

    def locate(self, widget, kind="", which=""):
        """Like find(), for one kind of part, but return None at once if it is not on show."""
        self.call("Activate", "locate", (widget, kind, str(which)), path=APP_PATH)
        area = Area(*self.state("locate", APP_PATH))
        return area if area.width > 0 else None

    def find(self, widget, **parts):
        """Return the Area of a widget, by its accessible name or its type, or of a part of it.

        The parts are those of src/widgets/bd-locate.h, such as box="main". With two, the first gives
        the place across and the second the height: time=20, row=0.
        """
        areas = [
            wait_until(lambda: self.locate(widget, *part), f"{widget} {parts} to be on show")
            for part in parts.items() or [()]
        ]
        return areas[0].level_with(areas[-1])

    def list_x_windows(self):
        """The window itself, and the dialogs and popups that are on show."""
        return self.x.list_windows(self.process.pid)

    def find_dialog(self, title):
        """Return the id of the dialog whose title starts so, or None."""
        return next((w for w in self.list_x_windows() if self.x.get_title(w).startswith(title)), None)

    def focus_on(self, x_window):
        self.x.focus(x_window)
        self.settle()

    def enter_dialog(self, title):
        """Wait for a dialog, and send the keys there."""
        self.focus_on(wait_until(lambda: self.find_dialog(title), f"the dialog {title}"))

    def dismiss(self):
        """Press Escape in a dialog, or else in the window, where it closes a popup."""
        self.focus_on(self.list_x_windows()[-1])
        self.key("Escape")
        self.focus_on(self.id)

    def choose_file(self, title, path):
        """Answer a file chooser, which ignores Enter until it has looked the path up."""
        self.enter_dialog(title)
        self.key("ctrl+l")
        self.type(path)
        wait_until(lambda: self.key("Return") or not self.find_dialog(title), f"{title} to close")
        self.focus_on(self.id)

    def key(self, *keys):
        """Press each of such keys as "Down" and "ctrl+shift+o", once the last has had its effect."""
        for key in keys:
            self.x.press(*key.split("+"))
            self.settle()

    def type(self, text):
        for character in str(text):
            self.x.press(character)
        self.settle()

    @contextmanager
    def holding(self, modifier):
        self.x.set_keys([modifier], True)
        try:
            yield
        finally:
            self.x.set_keys([modifier], False)

    def hover(self, area):
        self.x.move_pointer(*area.at()[:2])
        self.settle()

    def move_pointer_away(self):
        self.hover(Area(0, 0, *self.x.size).at(1, 1))

    def set_button(self, button, is_down):
        """A button must not go up while the window has a frame to draw.

        After a layout, GTK starts its next frame by asking the server for the pointer's state, and
        makes a motion event of the answer. If a release is still unread then, GTK sees the pointer
        move with no button down, and cancels the click.
        """
        self.x.set_button(button, is_down)
        self.settle()

    def click(self, area, button=1, count=1):
        # A second click on a pixel would count as part of the first: see SETTINGS.
        point = area.at()
        while point in self.clicked:
            point = point.moved(1)
        self.clicked.add(point)

        self.hover(point)
        for _ in range(count):
            self.set_button(button, True)
            self.set_button(button, False)

    def drag(self, start, end):
        self.hover(start)
        self.set_button(1, True)
        self.hover(Area(*((a + b) // 2 for a, b in zip(start.at(), end.at()))))
        self.hover(end)
        self.set_button(1, False)

    def drop(self, *files, across=0.3, release=True):
        """Drag files from another program to this share of the window's width."""
        source = self.spawn(BUILD / "tests" / "gui" / "drag-source", *files)
        source_id = wait_until(lambda: self.x.list_windows(source.pid), "the source of the drag")[0]
        handle = Area(self.size[0] + 110, 200)

        def jiggle_until(point, stage):
            """The source tells in its title how far the drag has come, and only a move advances it."""

            def jiggle():
                for step in (point.moved(1), point):
                    self.x.move_pointer(step.x, step.y)
                return self.x.get_title(source_id) == stage

            wait_until(jiggle, f"the drag to be {stage}")

        self.x.move_window(source_id, handle.x - 100, handle.y - 100)
        jiggle_until(handle, "pointed at")
        self.x.set_button(1, True)
        jiggle_until(handle.moved(40), "begun")
        jiggle_until(Area(0, 0, *self.size).at(across), "accepted")
        if release:
            # The window answers each move, and it shows its zones. A release that comes before its
            # last answer could go by an earlier one.
            self.settle()
            wait_until(lambda: self.x.get_title(source_id) == "accepted", "the window's last answer")
            self.x.set_button(1, False)
            assert source.wait(TIMEOUT_S) == 0, "the drag was cancelled"
        self.focus_on(self.id)

    def title(self):
        return self.x.get_title(self.id)

    def screenshot(self, path):
        """Save the window's part of the screen, with the popovers over it."""
        area = f"{self.size[0]}x{self.size[1]}+0+0"
        self.run("import", "-silent", "-window", "root", "-crop", area, "+repage", "-strip", path)

    def pixel(self, area):
        """The red, green and blue in the middle of an area, from 0 to 255."""
        return self.x.get_pixel(*area.at()[:2])
