"""The flame graph and the timeline under a real pointer and keyboard."""

import tap
from harness import Window, wait_until
from profiles import write_cpuprofile, write_folded

# In the small folded profile, the third row holds parse (60%), render (30%) and cleanup (10%).
ROW_Y = 135
PARSE_X, RENDER_X = 300, 960


def expect_fill(window, x, color, what):
    window.hover(0, 0)
    wait_until(lambda: window.pixel(x, ROW_Y) == color, what)


def test_keys_walk_the_tree_and_zoom(folder):
    with Window(write_folded(folder)) as window:
        window.activate("show-details")
        parse, render = window.pixel(PARSE_X, ROW_Y), window.pixel(RENDER_X, ROW_Y)
        window.click(PARSE_X, 600)
        for keys, name in [
            (["Down", "Down"], "main"),
            (["End"], "read_body"),
            (["Right", "Right"], "draw"),
            (["Up"], "render"),
        ]:
            window.key(*keys)
            window.expect("selection", name)

        window.key("Return")
        expect_fill(window, PARSE_X, render, "render to fill the row")
        window.key("Left")
        expect_fill(window, RENDER_X, parse, "the view to follow the selection")
        window.key("Escape")
        expect_fill(window, RENDER_X, render, "the zoom to be left")
        assert window.state("selection") == "parse"


def test_a_double_click_zooms_once_and_a_drag_pans(folder):
    with Window(write_folded(folder)) as window:
        window.activate("show-details")
        parse, render = window.pixel(PARSE_X, ROW_Y), window.pixel(RENDER_X, ROW_Y)
        window.click(RENDER_X, ROW_Y, count=2)
        expect_fill(window, PARSE_X, render, "render to fill the row")
        window.drag(100, ROW_Y, 800, ROW_Y)
        expect_fill(window, PARSE_X, parse, "parse to come into view")
        assert window.state("selection") == "render"


def test_ctrl_click_selects_without_zooming(folder):
    with Window(write_folded(folder)) as window:
        window.activate("show-details")
        parse = window.pixel(PARSE_X, ROW_Y)
        window.xdotool("keydown", "ctrl")
        window.click(RENDER_X, ROW_Y)
        window.xdotool("keyup", "ctrl")
        window.expect("selection", "render")
        assert window.pixel(PARSE_X, ROW_Y) == parse


def test_a_deep_graph_scrolls_to_the_selection_and_keeps_its_root(folder):
    stack = ";".join(f"f{depth}" for depth in range(2000))
    with Window(write_folded(folder, text=f"{stack} 1\n")) as window:
        root_y = ROW_Y - 40
        root = window.pixel(PARSE_X, root_y)
        window.click(PARSE_X, root_y)
        window.key("End")
        window.expect("selection", "f1999")
        window.settle(0.4)
        assert window.pixel(PARSE_X, root_y) == root
        window.click(PARSE_X, 400)
        wait_until(lambda: "f1960" < window.state("selection") < "f1999", "a box near the end")


def test_keys_select_a_range_in_the_timeline(folder):
    with Window(write_cpuprofile(folder)) as window:
        window.activate("metric", "samples")
        window.activate("hide-idle")
        window.click(600, 55)
        window.key("Right")
        window.expect("shown", "10 samples shown, 10.0% of all")
        window.key("shift+Right")
        window.expect("shown", "11 samples shown, 11.0% of all")
        window.key("Escape")
        window.expect("shown", "100 samples")


tap.main()
