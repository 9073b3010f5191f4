"""The window on a headless Wayland compositor, at scale 2."""

import shutil
import subprocess

import tap
from harness import BUILD, EXAMPLES, Window, wait_until


class WaylandWindow(Window):
    """Takes actions, but no keys or clicks."""

    def start(self):
        self.start_bus()
        self.spawn(
            *"weston --backend=headless-backend.so --use-pixman --no-config --socket=test".split(),
            *("--scale=2", f"--width={self.size[0]}", f"--height={self.size[1]}", "--debug"),
            stderr=subprocess.DEVNULL,
        )
        wait_until((self.home / "test").exists, "the compositor")
        self.env.update(GDK_BACKEND="wayland", WAYLAND_DISPLAY="test")
        self.process = self.spawn(BUILD / "backdraft", *self.arguments)
        self.expect("status", "ready")


def test_every_view_draws_on_wayland():
    if not shutil.which("weston"):
        raise tap.Skip("weston is not installed")

    with WaylandWindow(EXAMPLES / "firefox-gc.json.gz") as window:
        for view in "tree", "functions", "chart", "markers", "allocations", "flame":
            window.activate("view", view)
            assert (window.state("view"), window.state("status")) == (view, "ready")


tap.main()
