"""Search, selection, zoom and the query, as a user changes them."""

import tap
from harness import TIMEOUT_S, Window
from profiles import write_cpuprofile, write_folded


def test_search_gives_the_share_and_steps_through_the_matches(folder):
    with Window(write_folded(folder)) as window:
        window.key("ctrl+f")
        window.type("read_")
        window.expect("matches", "2 matches, 60.0%")
        for key, name in [("Return", "read_body"), ("ctrl+g", "read_header")] * 2:
            window.key(key)
            window.expect("selection", name)

        window.activate("search", "/(/")
        assert window.state("matches") == "Bad expression"
        window.activate("search", "absent")
        assert window.state("matches") == "No matches"
        window.key("Escape")
        window.expect("search", "")


def test_zoom_gives_a_box_the_whole_width(folder):
    with Window(write_folded(folder)) as window:
        parse, render = (window.find("Flame graph", box=name) for name in ("parse", "render"))
        parse_color, render_color = window.pixel(parse), window.pixel(render)
        assert parse_color != render_color

        window.click(render)
        assert window.state("selection") == "render"
        assert window.pixel(parse) == render_color
        window.key("0")
        assert window.pixel(parse) == parse_color


def test_the_selection_survives_views_and_inversion(folder):
    with Window(write_folded(folder)) as window:
        window.activate("search", "draw")
        window.activate("next-match")
        window.key("alt+2")
        window.expect("view", "tree")
        window.key("i")
        window.expect("invert", True)
        window.key("i")
        window.expect("invert", False)
        assert window.state("selection") == "draw"
        window.key("Up")
        window.expect("selection", "render")


def test_idle_range_undo_and_redo(folder):
    with Window(write_cpuprofile(folder)) as window:
        window.activate("metric", "samples")
        assert window.state("hide-idle")
        assert window.state("shown") == "80 samples shown, 80.0% of all"
        window.activate("hide-idle")
        assert window.state("shown") == "100 samples"
        window.activate("select-range", (30.0, 50.0))
        assert window.state("shown") == "20 samples shown, 20.0% of all"

        window.activate("search", "second")
        assert window.state("matches") == "1 match, 50.0%"
        window.key("ctrl+z")
        window.expect("shown", "100 samples")
        assert window.state("matches") == "1 match, 40.0%"
        window.activate("redo")
        assert window.state("shown") == "20 samples shown, 20.0% of all"
        assert not window.is_enabled("redo")


def test_a_drag_in_the_timeline_selects_a_range(folder):
    with Window(write_cpuprofile(folder)) as window:
        window.activate("search", "first")
        window.drag(*(window.find("Timeline", time=ms, row=0) for ms in (10, 30)))
        window.expect("matches", "1 match, 100.0%")
        window.activate("clear-range")
        assert window.state("matches") == "1 match, 50.0%"


def test_closing_during_queries_ends_the_program(folder):
    stacks = "".join(f"main;a{n % 300};b{n % 7001};c{n} 1\n" for n in range(150_000))
    with Window(write_folded(folder, text=stacks)) as window:
        for keys in ["i"], ["i"], ["i"], ["ctrl", "w"]:
            window.x.press(*keys)
        assert window.process.wait(TIMEOUT_S) == 0


tap.main()
