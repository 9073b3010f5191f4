"""The Heap view, alone and in a comparison."""

import tap
from harness import EXAMPLES, Window
from heap import Shop, write_series


def test_a_snapshot_opens_on_why_its_objects_are_alive(folder):
    with Window(Shop().write(folder / "shop.heapsnapshot")) as window:
        window.expect("view", "heap")
        window.expect("heap-paths", "app")
        window.activate("heap-select", "State")
        window.expect("heap-paths", "app.ticks[*] → onTick() → state")
        window.expect("selection", "State")

        window.activate("heap-listing", "detached")
        window.expect("heap-paths", "app.lastRow")
        window.activate("heap-listing", "duplicates")
        window.expect("heap-paths", "app.users[*].name")

        window.activate("open-path", EXAMPLES / "go-wordcount.pprof")
        window.expect("view", "flame")


def test_an_object_has_its_other_holders(folder):
    with Window(Shop().write(folder / "shop.heapsnapshot")) as window:
        window.activate("search", "Picture")
        window.click(window.find("Classes", row=0))
        window.key("Right", "Down")
        assert window.state("heap-paths").splitlines() == ["app.gallery.slot", "app.header.logo", "recent → Picture"]

        # The question moves on to the gallery, which is the third step of the first path.
        window.click(window.find("Retaining paths", row=0))
        window.key("Return", "Down", "Down", "Down", "Return")
        window.expect("heap-paths", "app.gallery")


def test_a_box_of_the_flame_graph_leads_to_its_class(folder):
    with Window(Shop().write(folder / "shop.heapsnapshot")) as window:
        window.activate("view", "flame")
        window.click(window.find("Flame graph", box="Stats"))
        window.activate("view", "heap")
        window.expect("heap-paths", "app.pool.host.open → Stats")


def test_two_and_three_snapshots(folder):
    first, second, third = write_series(folder)
    with Window(first, second) as window:
        window.expect("compare-view", "heap")
        window.expect("compare-heap-summary", "Added: 8 objects, 4.04 kB. Removed: 2 objects, 1.01 kB.")
        window.expect("compare-heap-paths", "app.cache → Entry")
        assert "cannot confirm" not in window.state("compare-summary")
        window.key("ctrl+4", "ctrl+5")
        assert window.state("compare-view") == "heap", "snapshots have no calls and no critical path"
        window.activate("swap-sides")
        assert window.state("compare-heap-summary").startswith("Added: 2 objects")

        window.drop(first, second, third, across=0.1)
        assert "still in the third: 6 objects" in window.state("compare-heap-summary")
        assert "+6.06 kB" in window.state("compare-summary"), "the other views compare the first with the last"


if __name__ == "__main__":
    tap.main()
