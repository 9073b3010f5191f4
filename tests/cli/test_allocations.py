"""The commands `gc` and `allocations`."""

import random

import tap
from cli import EXAMPLES, ask, refusal, run, span, trace

RECORDING = EXAMPLES / "firefox-gc.json.gz"


def collection(name, start_ms, reason, before, after):
    args = {"type": reason, "usedHeapSizeBefore": before, "usedHeapSizeAfter": after}
    return {**span(name, start_ms, 2), "args": args}


V8 = trace(
    collection("MinorGC", 0, "allocation failure", 900, 100),
    span("build", 2, 8),
    collection("MinorGC", 10, "task", 600, 200),
    {**span("V8.GCIncrementalMarkingStart", 13, 1), "args": {"reason": "allocation limit"}},
    collection("MajorGC", 20, "finalize incremental marking via task", 150, 50),
    collection("MajorGC", 30, "testing", 80, 40),
    {"ph": "B", "name": "MinorGC", "pid": 1, "tid": 1, "ts": 40000},
)


def test_v8_windows_have_growth_and_running_functions():
    answer = ask("gc", "-", stdin=V8)
    rows = answer["collections"]
    assert [row["allocation_triggered"] for row in rows] == [True, True, True, False, False]
    assert [row["window"]["bytes"] for row in rows] == [None, 500, None, 30, None]
    assert rows[1]["window"]["top"] == []
    assert [row["name"] for row in rows[1]["window"]["running"]] == ["build"]
    assert (rows[2]["start_reason"], rows[2]["marking_before_ms"]) == ("allocation limit", 1)
    assert any("1 collection is unfinished" in warning for warning in answer["warnings"])
    assert ask("info", "-", stdin=V8)["warnings"] == answer["warnings"]
    assert [row["trigger"] for row in rows] == [None] * 5 and answer["causes"] == []


def sampled_trace(*events):
    """In each 100 ms, `spin` runs for 80 and `grow` for 10. The engine has the rest."""
    names = ["(root)", "main", "spin", "grow", "(program)", "(garbage collector)"]
    nodes = [{"id": i + 1, "parent": 2 if name in ("spin", "grow") else 1,
              "callFrame": {"functionName": name, "url": "" if "(" in name else "app.js"}}
             for i, name in enumerate(names)]
    del nodes[0]["parent"]
    samples = ([3] * 80 + [4] * 10 + [6] + [5] * 9) * 6
    deltas = [0] + [1000] * (len(samples) - 1)
    deltas[585] += 20000
    profile = {"ph": "P", "pid": 1, "tid": 1, "id": "1", "ts": 0}
    chunk = {"cpuProfile": {"nodes": nodes, "samples": samples}, "timeDeltas": deltas}
    return trace({**profile, "name": "Profile", "args": {"data": {"startTime": 0}}},
                 {**profile, "name": "ProfileChunk", "args": {"data": chunk}}, *events)


def marking(start_ms, args):
    return {**span("V8.GCIncrementalMarkingStart", start_ms, 0.1), "args": args}


SAMPLED = sampled_trace(
    collection("MinorGC", 90.5, "allocation failure", 900, 100),
    collection("MinorGC", 150, "task", 900, 100),
    collection("MinorGC", 195, "allocation failure", 900, 100),
    marking(285.5, {"reason": "allocation limit"}),
    collection("MajorGC", 350, "finalize incremental marking via stack guard", 900, 100),
    marking(385.5, {"value": {"gc_reason": "task"}}),
    collection("MajorGC", 450, "finalize incremental marking via stack guard", 900, 100),
    collection("MajorGC", 485, "testing", 900, 100),
    collection("MinorGC", 595, "allocation failure", 900, 100),
)


def test_v8_triggers_are_the_stacks_that_called_the_collector(folder):
    run("convert", "-", "-o", folder / "saved.json", stdin=SAMPLED)
    called = {"stack": ["grow", "main"], "inferred": True}

    for answer in (ask("gc", "-", stdin=SAMPLED), ask("gc", folder / "saved.json")):
        rows = answer["collections"]

        # A task has no caller, nor has the engine's own work, and an old sample says too little.
        assert [row["trigger"] for row in rows] == [called, None, None, called, None, None, None]
        assert [row["allocation_triggered"] for row in rows] == [True] * 5 + [False, True]
        assert [(row["name"], row["pause_ms"]) for row in answer["causes"]] == [("grow", 4)]
        assert answer["attribution"]["inferred"] and answer["attribution"]["unsampled_ms"] == 8

    assert "inferred: grow" in run("gc", "-", stdin=SAMPLED).stdout
    assert ask("gc", "-", "--drop", "grow", stdin=SAMPLED)["attribution"]["filtered_ms"] == 4
    assert ask("top", "-", "--metric", "gc-pause", stdin=SAMPLED)["total"] == 4e6


def test_one_sample_explains_one_minor_collection():
    quick = [{**collection("MinorGC", ms, "allocation failure", 9, 1), "dur": 100} for ms in (79.2, 79.6, 80.2)]
    rows = ask("gc", "-", stdin=sampled_trace(*quick))["collections"]
    assert [row["trigger"] and row["trigger"]["stack"][0] for row in rows] == ["spin", None, "grow"]


def test_the_share_of_pauses_is_of_the_time_in_which_the_thread_was_recorded():
    other = {**span("elsewhere", 0, 5000), "tid": 2}
    longer = sampled_trace(other, collection("MinorGC", 90.5, "allocation failure", 900, 100))
    assert abs(ask("gc", "-", stdin=longer)["summary"]["pause_share"] - 2 / 619) < 1e-9
    assert ask("gc", "-", "--range", "50..150", stdin=longer)["summary"]["pause_share"] == 0.02


def test_sampled_bytes_come_with_an_estimate():
    windows = [row["window"] for row in ask("gc", RECORDING)["collections"]]
    assert all(window["estimated_bytes"] == 100 * window["bytes"] for window in windows)
    assert "Sampled  Estimated" in run("gc", RECORDING).stdout
    tree = ask("allocations", RECORDING)
    assert tree["estimated_total_bytes"] == 100 * tree["total_bytes"]
    assert ask("gc", "-", stdin=V8)["collections"][1]["window"]["estimated_bytes"] is None


def test_a_window_is_what_its_range_selects():
    window = ask("gc", RECORDING, "--kind", "major")["collections"][1]["window"]
    tree = ask("allocations", RECORDING, "--range", f"{window['start_ms']}..{window['end_ms']}")
    top, first = window["top"][0], tree["nodes"][0]
    assert tree["total_bytes"] == window["bytes"]
    assert top["name"] == first["name"] == "makeHeatTile"
    assert (top["bytes"], top["count"]) == (first["self_bytes"], first["self_count"])


def test_transforms_apply_to_windows_and_trees():
    def names(*options):
        rows = ask("gc", RECORDING, *options)["collections"]
        return {function["name"] for row in rows for function in row["window"]["top"]}

    assert "makeHeatTile" in names() - names("--merge", "makeHeatTile")
    whole, kept, rest = (ask("allocations", RECORDING, *options)["total_bytes"] for options in
                         ((), ("--focus", "makeHeatTile"), ("--drop", "makeHeatTile")))
    assert 0 < kept < whole == kept + rest


def test_classes_add_up():
    answer = ask("allocations", RECORDING, "--by-class")
    assert sum(row["bytes"] for row in answer["classes"]) == answer["total_bytes"] > 0
    for row in answer["classes"]:
        assert sum(function["count"] for function in row["functions"]) == row["count"]


def test_frees_are_saved(folder):
    heaptrack = "v 10400 3\nX app\ns 8 /bin/app\ns 4 main\ni 10 1 2\nt 1 0\na 10 1\na 100 1\n"
    heaptrack += "+ 0\nc a\n+ 1\nc 14\n- 1\nc 1e\n+ 0\n\n# strings: 2\n# ips: 1\n"
    run("convert", "-", "-o", folder / "saved.json", stdin=heaptrack)
    for options, expected in (((), 288), (("--held", "peak"), 272), (("--held", "end"), 32)):
        assert ask("allocations", folder / "saved.json", *options)["total_bytes"] == expected


def test_temporary_blocks_and_sizes_of_random_heaps(folder):
    for seed in range(5):
        rng = random.Random(seed)
        sizes = [0, 8, 9, 16, 17, 1024, 1025, rng.randrange(1 << 20)]
        lines = ["v 10400 3", "X app", "s 8 /bin/app", "s 4 main", "i 10 1 2", "t 1 0"]
        lines += [f"a {size:x} 1" for size in sizes]
        held, allocated, temporary, last = [], [], [], None
        for step in range(300):
            if rng.random() < 0.1:
                lines.append(f"c {step:x}")
            if held and rng.random() < 0.5:
                kind = held.pop(rng.choice([-1, rng.randrange(len(held))]))
                temporary += [sizes[kind]] * (last == kind)
                lines.append(f"- {kind:x}")
                last = None
            else:
                last = rng.randrange(len(sizes))
                held.append(last)
                allocated.append(sizes[last])
                lines.append(f"+ {last:x}")
        saved = folder / f"{seed}.json"
        run("convert", "-", "-o", saved, stdin="\n".join(lines) + "\n\n# strings: 2\n")

        for metric, blocks in (("alloc-count", allocated), ("temporary-count", temporary)):
            bins = ask("allocations", saved, "--by-size", "--metric", metric)["sizes"]
            assert sum(row["count"] for row in bins) == len(blocks) > 0
            for row in bins:
                inside = [size for size in blocks if row["min_bytes"] <= size <= row["max_bytes"]]
                assert (row["count"], row["bytes"]) == (len(inside), sum(inside))

        tree = ask("allocations", saved, "--block-size", "9..", "--block-size", "..1024")
        kept = [size for size in allocated if 9 <= size <= 1024]
        assert (tree["total_count"], tree["total_bytes"]) == (len(kept), sum(kept))
    assert "Give sizes in bytes" in refusal("allocations", saved, "--block-size", "2..1")


def test_what_is_not_recorded_is_refused():
    assert "no allocation stacks" in refusal("allocations", "-", stdin=V8)
    assert "what was held" in refusal("allocations", RECORDING, "--held", "end")
    assert "sizes of single blocks" in refusal("allocations", RECORDING, "--by-size")
    assert "sizes of single blocks" in refusal("top", RECORDING, "--block-size", "8")


tap.main()
