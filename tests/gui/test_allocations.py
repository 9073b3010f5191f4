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


def test_a_profile_without_allocations(folder):
    with Window(write_folded(folder), view="allocations") as window:
        window.expect("view", "allocations")
        window.activate("next-collection")
        window.activate("show-allocation-triggers")
        window.expect("collection", -1)


if __name__ == "__main__":
    tap.main()
