"""Compiles small programs, asks binutils about them, and writes profiles of their addresses."""

import json
import re
import subprocess
from collections import Counter

from cli import ask

PROGRAM = """\
#include <stdio.h>
#define INLINE static inline __attribute__ ((always_inline))
volatile unsigned sink;

INLINE unsigned mix (unsigned x) {
  sink = x;
  return x * 2654435761u ^ sink >> 7;
}
INLINE unsigned fold (unsigned x, int n) {
  while (n-- > 0)
    x += mix (x);
  return x;
}
__attribute__ ((noinline)) unsigned digest (int n) {
  unsigned x = fold (sink, n);
  return mix (x + 1);
}
int main (int argc, char **argv) {
  printf ("%u", digest (argc));
  return 0;
}
"""
LOAD_ADDRESS = 0x7F0000000000


def tool(*words, **options):
    words = list(map(str, words))
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def build(folder, *flags, source=PROGRAM, name="app.c", compiler="gcc"):
    """Compile one file, and return the path of the program, `app` in that folder."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(source)
    tool(compiler, "-O2", "-g", "-Wl,--build-id", *flags, name, "-o", "app", cwd=folder)
    return folder / "app"


def build_id(binary):
    return re.search(r"Build ID: (\w+)", tool("readelf", "-n", binary))[1]


def breakpad_id(binary):
    raw = bytes.fromhex(build_id(binary))
    return (raw[3::-1] + raw[5:3:-1] + raw[7:5:-1] + raw[8:16]).hex().upper() + "0"


def base_address(binary):
    return int(re.search(r"LOAD +\w+ (\w+)", tool("readelf", "-lW", binary))[1], 16)


def functions(binary):
    """Return {symbol: range of addresses} for the program's own functions."""
    rows = re.findall(r"^(\w+) (\w+) [tTW] (\S+)$", tool("nm", "-S", binary), re.MULTILINE)
    return {
        name: range(int(start, 16), int(start, 16) + int(size, 16))
        for start, size, name in rows
        if name not in ("_start", "_dl_relocate_static_pie")
    }


def addresses(binary):
    return sorted(address for span in functions(binary).values() for address in span)


def addr2line(binary):
    """Return {address: [(name, file, line)]} for all of the code, the outermost function first."""
    lines = iter(tool("addr2line", "-afi", "-e", binary, *map(hex, addresses(binary))).splitlines())
    chains = {}
    for line in lines:
        if line.startswith("0x"):
            chain = chains[int(line, 16)] = []
        else:
            file, number = next(lines).split(" (")[0].rsplit(":", 1)
            chain.insert(0, (line, file, int(number.replace("?", "0"))))
    return chains


def write_profile(path, *binaries):
    """Write a raw Firefox profile with one sample at each byte of the programs' code."""
    libraries, locations = [], []
    for index, binary in enumerate(binaries):
        start = LOAD_ADDRESS + (index << 28)
        names = {"name": binary.name, "debugName": binary.name, "path": f"/absent/{binary.name}"}
        ids = {"codeId": build_id(binary), "breakpadId": breakpad_id(binary)}
        libraries.append({"start": start, "end": start + (1 << 24), "offset": 0, **names, **ids})
        shift = start - base_address(binary)
        locations += [hex(address + shift) for address in addresses(binary)]

    def table(schema, rows):
        return {"schema": {name: column for column, name in enumerate(schema)}, "data": rows}

    rows = range(len(locations))
    thread = {
        "name": "GeckoMain",
        "samples": table(["stack", "time"], [[row, row] for row in rows]),
        "pid": 1,
        "tid": 1,
        "stackTable": table(["prefix", "frame"], [[None, row] for row in rows]),
        "frameTable": table(["location"], [[row] for row in rows]),
        "stringTable": locations,
    }
    meta = {"version": 34, "startTime": 0, "interval": 1}
    profile = {"libs": libraries, "meta": meta, "threads": [thread], "processes": []}
    path.write_text(json.dumps(profile))
    return path


def breakpad(binary):
    """Return a Breakpad file that says what addr2line does."""
    chains = addr2line(binary)
    origins = sorted({name for chain in chains.values() for name, _, _ in chain[1:]})
    lines = [f"MODULE Linux x86_64 {breakpad_id(binary)} {binary.name}", "FILE 0 app.c"]
    lines += [f"INLINE_ORIGIN {number} {name}(unsigned)" for number, name in enumerate(origins)]
    for name, span in functions(binary).items():
        lines.append(f"FUNC {span.start:x} {len(span):x} 0 {name}(int)")
        for address in span:
            calls = zip(chains[address], chains[address][1:])
            for depth, ((_, _, line), (callee, _, _)) in enumerate(calls):
                lines.append(f"INLINE {depth} {line} 0 {origins.index(callee)} {address:x} 1")
        lines += [f"{address:x} 1 {chains[address][-1][2]} 0" for address in span]
    return "\n".join(lines) + "\n"


def expected_stacks(binary):
    return Counter(tuple(frame[0] for frame in chain) for chain in addr2line(binary).values())


def stacks(profile, *options, **more):
    """Return the number of samples that end in each chain of names."""
    chains, counts = [], Counter()
    for node in ask("tree", profile, "--metric", "samples", *options, **more)["nodes"]:
        callers = () if node["parent"] is None else chains[node["parent"]]
        chains.append((*callers, node["name"]))
        counts[chains[-1]] += node["self"]
    return +counts
