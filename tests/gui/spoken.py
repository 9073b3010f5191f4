"""The window as a screen reader gets it, through an accessibility bus of its own."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

from harness import QUIET, Window, wait_until

READER = Path(__file__).with_name("screen-reader")
REGISTRY = "/usr/libexec/at-spi2-registryd"


class SpokenWindow(Window):
    def start_bus(self):
        super().start_bus()
        self.env["AT_SPI_BUS_ADDRESS"] = self.spawn_bus()
        del self.env["GTK_A11Y"]

    def start_program(self):
        self.spawn(REGISTRY, **QUIET)
        address = self.env["AT_SPI_BUS_ADDRESS"]
        self.run("gdbus", "wait", "--address", address, "org.a11y.atspi.Registry")
        self.reader = self.spawn(READER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        super().start_program()

    def ask(self, question):
        print(question, file=self.reader.stdin, flush=True)
        return json.loads(self.reader.stdout.readline())

    def nodes(self):
        """Every node of every window, parents first."""
        found = wait_until(lambda: self.ask("tree"), "the program on the accessibility bus")
        by_id = {node["id"]: SimpleNamespace(**node) for node in found}
        for node in by_id.values():
            node.parent = by_id.get(node.parent)
            node.name, node.description = node.name or "", node.description or ""
        return list(by_id.values())

    def focus(self):
        """The id of the node that has the focus."""
        return self.ask("focus")

    def find_area(self, name, role=None):
        """The x, y, width and height of the one control on show whose name starts so."""

        def list_areas():
            nodes = [n for n in self.nodes() if n.name.startswith(name) and role in (None, n.role)]
            return [n.area for n in nodes if "focusable" in n.states and 0 not in n.area[2:]]

        (area,) = wait_until(list_areas, name)
        return area

    def click_on(self, name, role=None, down=None):
        """Click in the middle of a control, or so many pixels `down` from its top."""
        x, y, width, height = self.find_area(name, role)
        self.click(x + width // 2, y + (height // 2 if down is None else down))
