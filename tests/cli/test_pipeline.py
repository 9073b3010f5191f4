"""The script of docs/guides/ci-pipeline.md, on raw recordings of two builds."""

import json
import os
import random
import shutil
import subprocess

import etl
import tap
from cli import PROGRAM, ROOT, ask, costs
from native import LOAD_ADDRESS, base_address, breakpad_id, build, build_id, functions

N_RUNS = 5
STAGES = ("parse_text", "layout_boxes", "paint_boxes")
RULES = """
[[labels]]
name = "Parse"
funcPrefixes = ["parse_"]

[[auto_labels]]
nameTemplate = "Boxes: {verb}"
funcPrefixTemplates = ["{verb}_boxes"]
"""


def program(salt):
    stages = "".join(f"__attribute__ ((noinline)) void {name} (void) {{ sink += {salt + n}; }}\n"
                     for n, name in enumerate(STAGES))
    calls = "".join(f"{name} ();" for name in STAGES)
    return f"volatile int sink;\n{stages}int main (void) {{ {calls} return 0; }}\n"


def table(schema, rows):
    return {"schema": {name: column for column, name in enumerate(schema)}, "data": rows}


def write_run(path, binary, pid, counts):
    """A raw Firefox profile: addresses only, times from 0, and a helper thread with no markers."""
    shift = LOAD_ADDRESS - base_address(binary)
    strings = [hex(functions(binary)[name].start + 1 + shift) for name in ("main", *STAGES)] + ["suite"]

    def thread(name, tid, stacks, markers):
        return {
            "name": name,
            "pid": pid,
            "tid": tid,
            "samples": table(["stack", "time"], [[stack, time] for time, stack in enumerate(stacks)]),
            "markers": table(["name", "startTime", "endTime", "phase", "category"], markers),
            "stackTable": table(["prefix", "frame"], [[None, 0], [0, 1], [0, 2], [0, 3]]),
            "frameTable": table(["location"], [[row] for row in range(4)]),
            "stringTable": strings,
        }

    stacks = [stage + 1 for stage, count in enumerate(counts) for _ in range(count)]
    library = {"start": LOAD_ADDRESS, "end": LOAD_ADDRESS + (1 << 24), "offset": 0, "name": "app", "debugName": "app",
               "path": "/absent/app", "codeId": build_id(binary), "breakpadId": breakpad_id(binary)}
    threads = [thread("GeckoMain", pid, stacks, [[4, 0, len(stacks), 1, 0]]), thread("Helper", pid + 1, [0] * 9, [])]
    meta = {"version": 34, "startTime": 0, "interval": 1}
    path.write_text(json.dumps({"libs": [library], "meta": meta, "threads": threads, "processes": []}))


def record(folder, salt, means):
    """Return the mean of each stage's samples. Process ids repeat, as they do in containers."""
    binary = build(folder / "symbols", source=program(salt))
    (folder / "runs").mkdir()
    noise = random.Random(salt)
    runs = [[mean + noise.randint(-8, 8) for mean in means] for _ in range(N_RUNS)]
    for number, counts in enumerate(runs):
        write_run(folder / "runs" / f"{number}.json", binary, 100 + 10 * (number % 2), counts)
    return [sum(counts) / N_RUNS for counts in zip(*runs)]


def run_script(folder, settings={"KEEP_MARKERS": "suite"}):
    (folder / "labels.toml").write_text(RULES)
    done = subprocess.run(
        [ROOT / "docs" / "guides" / "ci-pipeline.sh", "before", "after", "labels.toml", "out"],
        env={**os.environ, "BACKDRAFT_CLI": PROGRAM, **settings},
        cwd=folder, capture_output=True, text=True, timeout=60, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, json.loads((folder / "out" / "report.json").read_text())


def test_a_slower_stage_is_found_and_fails_the_job(folder):
    before = record(folder / "before", 10, (300, 400, 200))
    after = record(folder / "after", 20, (300, 560, 200))
    status, report = run_script(folder)

    assert status == 1
    assert report["runs"] == {"before": N_RUNS, "after": N_RUNS}
    assert abs(report["total"]["before"] - sum(before) * 1e6) < 1 and abs(report["total"]["after"] - sum(after) * 1e6) < 1
    assert {f["name"]: f["verdict"] for f in report["functions"] if f["verdict"] != "noise"} == {"layout_boxes": "slower"}
    assert {g["name"]: g["verdict"] for g in report["groups"]} == {
        "Parse": "noise", "Boxes: layout": "slower", "Boxes: paint": "noise"}
    assert all("Boxes: layout" in (folder / "out" / name).read_text() for name in ("report.html", "report.md"))

    shutil.rmtree(folder / "after")
    saved = folder / "out" / "after.json.gz"
    assert [thread["name"] for thread in ask("info", saved)["threads"]] == ["GeckoMain"]
    assert costs(saved, "--metric", "samples")["Parse"] == (0, round(after[0] * N_RUNS))


def test_equal_builds_pass(folder):
    record(folder / "before", 10, (300, 400, 200))
    record(folder / "after", 20, (300, 400, 200))
    status, report = run_script(folder)

    assert status == 0
    assert {row["verdict"] for row in report["functions"] + report["groups"]} == {"noise"}


def record_on_windows(folder, turn, means):
    """Traces of the whole system, in which another program is ever busier. Each run has two files."""
    machine, base, pdb_id = etl.Machine(), 0x400000, f"{turn + 1:032X}1"
    (folder / "runs").mkdir(parents=True)
    (folder / "symbols").mkdir()
    lines = [f"FUNC {16 * n:x} 10 0 {name}\n" for n, name in enumerate(STAGES)]
    (folder / "symbols" / "app.sym").write_text(f"MODULE windows x86_64 {pdb_id} app.pdb\n" + "".join(lines))

    for number in range(N_RUNS):
        start, pid = 10_000 * (2 * number + turn), 100 + 8 * number
        events = [machine.interval(start, 1), machine.process(start, etl.START, pid, "app.exe")]
        events.append(machine.image(start, etl.START, pid, base, "app.exe", pdb=("app.pdb", pdb_id)))
        addresses = [base + 16 * n for n, mean in enumerate(means) for _ in range(mean + number)]
        for time, address in enumerate(addresses, start + 1):
            events += [machine.walked_sample(time, pid, pid + 4, [address]), machine.sample(time, 0, 0)]
        events += [machine.walked_sample(start + time, 8, 12, [base]) for time in range(start // 200)]
        times = {"start": start, "end": start + 5000}
        (folder / "runs" / f"{number}.kernel.etl").write_bytes(machine.file(events, **times))
        (folder / "runs" / f"{number}.user.etl").write_bytes(machine.file(session="User", **times))


def test_traces_from_windows(folder):
    record_on_windows(folder / "before", 0, (150, 200, 100))
    record_on_windows(folder / "after", 1, (150, 280, 100))
    status, report = run_script(folder, {"KEEP_PROCESS": "app.exe"})

    assert status == 1
    assert report["runs"] == {"before": N_RUNS, "after": N_RUNS}
    assert (report["total"]["before"], report["total"]["after"]) == (456e6, 536e6)
    assert {f["name"]: f["verdict"] for f in report["functions"] if f["verdict"] != "noise"} == {"layout_boxes": "slower"}


tap.main()
