"""Runs programs for the rows, and says what they cost."""

import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import inputs
from generators import GENERATORS


class Failure(Exception):
    """A measured program did not end well."""


class Cost(NamedTuple):
    ms: float
    mb: float

    def __str__(self):
        return f"{self.ms:.0f} ms, {self.mb:.0f} MB"


class Line(NamedTuple):
    """A line of the report. `is_met` is None where there is nothing to judge by."""

    work: str
    input: str
    figure: str
    baseline: str
    target: str
    is_met: bool | None


@dataclass
class Session:
    build: Path
    given_files: list
    symbols: list
    is_quick: bool
    counts_cpu: bool

    @property
    def scale(self):
        return 0.1 if self.is_quick else 1

    @property
    def files(self):
        return self.given_files or [inputs.generate(name, self.scale) for name in GENERATORS]

    @property
    def symbol_options(self):
        return [word for folder in self.symbols for word in ("--symbols", folder)]

    def program(self, name):
        return self.build / "tests" / "bench" / name

    def top(self, path):
        return [self.build / "backdraft-cli", "top", path, *self.symbol_options]

    def run(self, command, **options):
        """Return the cost of one run, and what it printed."""
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            # A child's peak starts at that of its parent, so a small program has to stand between.
            timed = [self.program("bench-cost"), *command]
            start = time.perf_counter()
            done = subprocess.run(timed, stdout=output, stderr=errors, check=False, **options)
            wall_ms = (time.perf_counter() - start) * 1000
            output.seek(0)
            errors.seek(0)
            *messages, usage = errors.read().splitlines()
            if done.returncode != 0:
                raise Failure(f"{os.path.basename(command[0])} failed: {' '.join(messages)[-300:]}")
            cpu_ms, peak_mb = map(float, usage.split())
            return Cost(cpu_ms if self.counts_cpu else wall_ms, peak_mb), output.read()

    def compare(self, *commands, n_runs=3, **options):
        """Run the commands in turns, so that a disturbance hits all alike; return median costs."""
        rounds = [
            [self.run(command, **options)[0] for command in commands]
            for _ in range(1 if self.is_quick else n_runs)
        ]
        return [Cost(*map(statistics.median, zip(*costs))) for costs in zip(*rounds)]
