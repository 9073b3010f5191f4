"""The Allocations view, on the Firefox recording that comes as an example."""

import json
import subprocess

import tap
from harness import BUILD, EXAMPLES, Window
from profiles import write_folded

RECORDING = EXAMPLES / "firefox-gc.json.gz"


def list_collections():
    command = [BUILD / "backdraft-cli", "gc", RECORDING, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["collections"]


def test_the_link_selects_the_window_and_its_top_allocator(folder):
    collections = list_collections()
    first, second = [i for i, row in enumerate(collections) if row["kind"] == "major"][:2]
    start_ms = collections[first]["start_ms"] + collections[first]["duration_ms"]
    end_ms = collections[second]["start_ms"]

    with Window(RECORDING, view="allocations") as window:
        window.activate("collection", second - 1)
        window.key("bracketright")
        window.expect("collection", second)
        window.click(window.find("Show Allocation Triggers"))
        window.expect("selection", "makeHeatTile")
        window.expect("metric", "alloc-bytes")
        assert window.state("shown").startswith("1.15 MB")

        # Selecting the range that is in force is no step, so one undo goes back to the whole.
        window.activate("select-range", (start_ms, end_ms))
        window.activate("undo")
        assert not window.is_enabled("undo")


def test_a_click_on_a_mark_in_the_timeline_selects_its_collection(folder):
    collections = list_collections()
    majors = [i for i, row in enumerate(collections) if row["kind"] == "major"]

    with Window(RECORDING) as window:
        for position in majors[1:3]:
            window.activate("view", "flame")
            mark = window.find("Timeline", time=collections[position]["start_ms"], row=0)
            window.click(mark.at(down=0.4))
            window.expect("view", "allocations")
            window.expect("collection", position)


def test_other_collections_have_no_link(folder):
    other = next(i for i, row in enumerate(list_collections()) if not row["allocation_triggered"])

    with Window(RECORDING, view="allocations") as window:
        window.activate("collection", other)
        window.key("t")
        assert not window.is_enabled("undo")
        window.key("bracketleft", "t")
        window.expect("selection", "makeHeatTile")


def test_the_view_keeps_a_metric_of_its_own(folder):
    with Window(RECORDING) as window:
        for view, metric, inverted in [
            ("allocations", "alloc-bytes", True),
            ("flame", "time", False),
            ("allocations", "alloc-bytes", True),
        ]:
            window.activate("view", view)
            window.expect("metric", metric)
            window.expect("invert", inverted)
        for view in ("flame", "classes", "causes", "tree"):
            window.activate("allocations-view", view)
            window.expect("allocations-view", view)


def test_v8_triggers_are_the_callers_of_the_collector(folder):
    names = ["(root)", "spin", "grow"]
    nodes = [{"id": i + 1, "parent": 1, "callFrame": {"functionName": name, "url": "app.js"}}
             for i, name in enumerate(names)]
    del nodes[0]["parent"]
    chunk = {"cpuProfile": {"nodes": nodes, "samples": [2] * 90 + [3] * 10}, "timeDeltas": [1000] * 100}
    events = [{"ph": "P", "name": "Profile", "id": "1", "ts": 0, "args": {"data": {"startTime": 0}}},
              {"ph": "P", "name": "ProfileChunk", "id": "1", "ts": 0, "args": {"data": chunk}},
              {"ph": "X", "name": "MinorGC", "ts": 95500, "dur": 3000,
               "args": {"type": "allocation failure"}}]
    path = folder / "trace.json"
    path.write_text(json.dumps([{**event, "pid": 1, "tid": 1} for event in events]))

    with Window(path, view="allocations") as window:
        window.expect("metric", "gc-pause")
        window.activate("collection", 0)
        window.click(window.find("Show Allocation Triggers"))
        window.expect("selection", "grow")
        assert window.state("shown").startswith("3.00 ms")


def test_a_size_filters_the_tree(folder):
    text = "v 10400 3\nX app\ns 8 /bin/app\ns 4 main\ni 10 1 2\nt 1 0\na 10 1\na 100 1\n"
    path = write_folded(folder, "heaptrack.txt", text + "+ 0\n+ 0\n+ 1\n- 1\n\n# strings: 2\n")

    with Window(path, view="allocations") as window:
        window.click(window.find("Sizes"))
        window.click(window.find("Allocations by size", row=0))
        window.settle()
        assert window.state("shown").startswith("32 B")
        window.key("End")
        assert window.state("shown").startswith("256 B")
        window.key("Escape")
        assert window.state("shown").startswith("288 B")
        window.click(window.find("Temporary"))
        assert window.state("shown").startswith("256 B")


def test_a_profile_without_allocations(folder):
    with Window(write_folded(folder), view="allocations") as window:
        window.expect("view", "allocations")
        window.activate("next-collection")
        window.activate("show-allocation-triggers")
        window.expect("collection", -1)


if __name__ == "__main__":
    tap.main()
