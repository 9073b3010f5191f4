"""An imaginary program, for the generators to write profiles of. It is the same on every run."""

import itertools
import random

N_FUNCTIONS = 6000
N_STACKS = 60000
MAX_DEPTH = 60
N_THREADS = 8
LIBRARIES = ["libengine.so", "liblayout.so", "libnetwork.so", "libc.so.6"]
VERBS = ["Parse", "Resolve", "Reflow", "Paint", "Dispatch", "Decode", "Flush", "Lookup"]
TASKS = [f"{verb}Task" for verb in VERBS]


class Workload:
    """A tree of stacks in which parents precede children, and few stacks take most of the time."""

    def __init__(self):
        self.random = random.Random(1)
        self.names = [
            f"engine::{VERBS[i % 7]}er{i // 12}::{VERBS[i % 8]}Item{i % 12}"
            for i in range(N_FUNCTIONS)
        ]
        self.parents, self.functions = [None], [0]
        depths, known = [1], set()

        while len(self.parents) < N_STACKS:
            size = len(self.parents)
            parent = size - 1 if self.random.random() < 0.7 else self.random.randrange(size)
            function = (self.functions[parent] * 31 + self.random.randrange(1, 9)) % N_FUNCTIONS
            if depths[parent] < MAX_DEPTH and (parent, function) not in known:
                known.add((parent, function))
                self.parents.append(parent)
                self.functions.append(function)
                depths.append(depths[parent] + 1)

        self.stacks_by_heat = self.random.sample(range(N_STACKS), N_STACKS)
        self.heat = list(itertools.accumulate(1 / rank for rank in range(1, N_STACKS + 1)))

    def sample(self, count):
        """Draw stacks by Zipf's law."""
        return self.random.choices(self.stacks_by_heat, cum_weights=self.heat, k=count)

    def spell(self, frames, leaf_first):
        """Join the functions' `frames`, which are text or bytes, for each stack."""
        stacks = []
        for parent, function in zip(self.parents, self.functions):
            frame = frames[function]
            callers = frame[:0] if parent is None else stacks[parent]
            stacks.append(frame + callers if leaf_first else callers + frame)
        return stacks


def get_library(function):
    return function % len(LIBRARIES)
