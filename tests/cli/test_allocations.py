"""The commands `gc` and `allocations`."""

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
    assert "running: build" in run("gc", "-", stdin=V8).stdout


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


def test_what_is_not_recorded_is_refused():
    assert "no allocation stacks" in refusal("allocations", "-", stdin=V8)
    assert "what was held" in refusal("allocations", RECORDING, "--held", "end")


tap.main()
