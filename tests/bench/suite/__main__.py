"""Measures Backdraft against its targets, and prints a Markdown table. `./dev bench` runs this."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "gui"))
sys.path.append(str(Path(__file__).resolve().parents[2] / "support"))

import loading
import window
from harness import BUILD
from inputs import CACHE
from session import Failure, Line, Session

ROWS = {
    "load": loading.measure_load,
    "compressed": loading.measure_compressed,
    "perf-script": loading.measure_perf_script,
    "etl": loading.measure_etl,
    "pipe": loading.measure_pipe,
    "scaling": loading.measure_scaling,
    "cancel": loading.measure_cancel,
    "start": window.measure_start,
}
NAMES = [*ROWS, *window.PARTS]


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Measure Backdraft against its targets, and print a Markdown table.",
        epilog=f"Rows: {', '.join(NAMES)}. Generated inputs are kept in {CACHE}.",
    )
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="uncompressed; default: generated ones")
    add("--row", action="append", choices=NAMES, metavar="NAME", help="only this row; repeats")
    add("--symbols", action="append", default=[], metavar="DIR", help="for loading; repeats")
    add("--quick", action="store_true", help="generate a tenth as much, and run each program once")
    add("--cpu", action="store_true", help="count CPU time, which a busy machine disturbs less")
    arguments = parser.parse_intermixed_args()
    for path in arguments.files:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    return arguments


def print_cells(*cells):
    print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)


def print_line(line):
    print_cells(*line[:-1], {True: "yes", False: "**no**", None: ""}[line.is_met])


def main():
    arguments = parse_arguments()
    session = Session(BUILD, arguments.files, arguments.symbols, arguments.quick, arguments.cpu)
    chosen = arguments.row or NAMES
    rows = {name: measure for name, measure in ROWS.items() if name in chosen}
    if parts := [part for part in window.PARTS if part in chosen]:
        rows["window"] = partial(window.measure_window, parts=parts)

    clock = "CPU time" if session.counts_cpu else "Wall time"
    print(f"{clock} on {os.cpu_count()} cores, at a load average of {os.getloadavg()[0]:.1f}.\n")
    print_cells("Work", "Input", "Figure", "Beside it", "Target", "Met")
    print("|---" * len(Line._fields) + "|")

    status = 0
    for name, measure in rows.items():
        try:
            for line in measure(session):
                print_line(line)
        except Failure as failure:
            print_line(Line(name, "", str(failure), "", "", False))
            status = 1
    return status


sys.exit(main())
