"""The flame graph and the timeline under a real pointer and keyboard."""

import tap
from harness import Window
from profiles import write_cpuprofile, write_folded

GRAPH = "Flame graph"


def fills_the_row(window, name):
    return window.find(GRAPH, box=name).width >= window.find(GRAPH).width - 1


def test_keys_walk_the_tree_and_zoom(folder):
    with Window(write_folded(folder)) as window:
        window.click(window.find(GRAPH).at(down=0.9))
        for keys, name in [
            (["Down", "Down"], "main"),
            (["End"], "read_body"),
            (["Right", "Right"], "draw"),
            (["Up"], "render"),
        ]:
            window.key(*keys)
            window.expect("selection", name)

        window.key("Return")
        assert fills_the_row(window, "render")
        window.key("Left")
        assert fills_the_row(window, "parse")
        window.key("Escape")
        assert not fills_the_row(window, "parse") and fills_the_row(window, "main")
        assert window.state("selection") == "parse"


def test_a_double_click_zooms_once_and_a_drag_pans(folder):
    with Window(write_folded(folder)) as window:
        window.click(window.find(GRAPH, box="render"), count=2)
        assert fills_the_row(window, "render")
        assert not window.locate(GRAPH, "box", "parse")
        render = window.find(GRAPH, box="render")
        window.drag(render.at(0.1), render.at(0.6))
        assert window.locate(GRAPH, "box", "parse")
        assert window.state("selection") == "render"


def test_ctrl_click_selects_without_zooming(folder):
    with Window(write_folded(folder)) as window:
        render = window.find(GRAPH, box="render")
        with window.holding("ctrl"):
            window.click(render)
        assert window.state("selection") == "render"
        assert window.find(GRAPH, box="render") == render

        # However soon it follows, this is a click of its own, and so it zooms.
        window.click(render)
        assert fills_the_row(window, "render")


def test_a_deep_graph_scrolls_to_the_selection_and_keeps_its_root(folder):
    stack = ";".join(f"f{depth}" for depth in range(2000))
    with Window(write_folded(folder, text=f"{stack} 1\n")) as window:
        root = window.find(GRAPH, box="")
        root_color = window.pixel(root)
        window.click(root)
        window.key("End")
        window.expect("selection", "f1999")
        assert window.find(GRAPH, box="") == root and window.pixel(root) == root_color
        window.click(window.find(GRAPH, box="f1990"))
        window.expect("selection", "f1990")


def test_keys_select_a_range_in_the_timeline(folder):
    with Window(write_cpuprofile(folder)) as window:
        window.activate("metric", "samples")
        window.activate("hide-idle")
        window.click(window.find("Timeline", time=50, row=0))
        window.key("Right")
        window.expect("shown", "10 samples shown, 10.0% of all")
        window.key("shift+Right")
        window.expect("shown", "11 samples shown, 11.0% of all")
        window.key("Escape")
        window.expect("shown", "100 samples")


def test_a_handle_moves_one_end_of_the_range(folder):
    with Window(write_cpuprofile(folder)) as window:

        def at(ms):
            return window.find("Timeline", time=ms, row=0)

        window.activate("metric", "samples")
        window.activate("hide-idle")
        window.drag(at(20.5), at(40.5))
        window.expect("shown", "20 samples shown, 20.0% of all")
        window.drag(at(40.5), at(70.5))
        window.expect("shown", "50 samples shown, 50.0% of all")
        window.drag(at(20.5), at(80.5))
        window.expect("shown", "10 samples shown, 10.0% of all")
        window.click(at(10))
        window.expect("shown", "100 samples")


tap.main()
