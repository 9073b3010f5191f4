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
        self.reader_bus = self.spawn_bus()
        self.env["AT_SPI_BUS_ADDRESS"] = self.reader_bus.address
        del self.env["GTK_A11Y"]

    def start_program(self):
        self.spawn(REGISTRY, **QUIET)
        wait_until(lambda: self.reader_bus.has_owner("org.a11y.atspi.Registry"), "the registry")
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
