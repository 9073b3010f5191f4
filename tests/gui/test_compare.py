"""Comparing in the window: the ways there, the sides, and each of the views."""

import json
import os

import tap
from harness import Window, wait_until
from minified import SOURCE, Build
from profiles import write_cpuprofile, write_folded

BEFORE = "main;parse 600\nmain;draw 300\nmain;log;flush 100\n"
AFTER = "main;parse 900\nmain;draw 300\n"


def write_pair(folder):
    """The older file has the later name."""
    before = write_folded(folder, "old.folded", BEFORE)
    os.utime(before, (1, 1))
    return before, write_folded(folder, "new.folded", AFTER)


def write_trace(folder, name, spans):
    """Each span is a name, a start and a length in milliseconds."""
    events = [
        {"ph": "X", "name": span, "pid": 1, "tid": 1, "ts": start * 1000, "dur": length * 1000}
        for span, start, length in spans
    ]
    path = folder / name
    path.write_text(json.dumps({"traceEvents": events}))
    return path


def expect_in(window, action, *parts):
    wait_until(
        lambda: all(part in (window.state(action) or "") for part in parts),
        lambda: f"{parts} in {action}; it is {window.state(action)!r}",
    )


def test_two_dropped_files_are_compared_with_the_older_as_a(folder):
    before, after = write_pair(folder)
    with Window() as window:
        window.drop(after, before)
        expect_in(window, "compare-summary", "+200", "+20.0%")
        assert window.state("view") == "compare"
        assert window.title() == "old.folded → new.folded"

        window.key("Home")
        expect_in(window, "compare-hint", "parse: 600 → 900, +300")
        window.key("x")
        expect_in(window, "compare-summary", "200", "16.7%")
        assert window.title() == "new.folded → old.folded"


def test_a_drop_on_an_open_profile_opens_at_the_left_and_compares_at_the_right(folder):
    before, after = write_pair(folder)
    with Window(write_folded(folder)) as window:
        window.drop(before, across=0.2)
        wait_until(lambda: window.title() == "old.folded", "the dropped file")
        assert window.state("view") == "flame"
        window.drop(after, across=0.8)
        expect_in(window, "compare-summary", "+200")
        assert window.title() == "old.folded → new.folded"


def test_either_side_opens_in_the_other_views(folder):
    with Window(*write_pair(folder)) as window:
        window.activate("compare-view", "flame")
        for side, name in ("b", "new.folded"), ("a", "old.folded"):
            window.activate("side", side)
            assert (window.title(), window.state("view")) == (name, "flame")
        window.activate("view", "compare")
        assert window.state("compare-view") == "flame"
        window.activate("close-side", "a")
        assert (window.title(), window.state("view")) == ("new.folded", "flame")
        assert not window.is_enabled("swap-sides")


def test_a_file_that_fails_leaves_the_other_open(folder):
    before, _ = write_pair(folder)
    with Window(folder / "missing", before) as window:
        assert (window.state("status"), window.title()) == ("ready", "old.folded")
        window.activate("compare-path", folder / "missing")
        assert (window.state("status"), window.title()) == ("ready", "old.folded")


def test_runs_are_dealt_out_by_name_and_tested(folder):
    costs = {"a1": 600, "b1": 900, "a2": 604, "b2": 905, "a3": 596, "b3": 895}
    files = [
        write_folded(folder, f"{name}.folded", f"main;parse {cost}\nmain;draw 300\n")
        for name, cost in costs.items()
    ]
    with Window(*files) as window:
        assert window.title() == "a → b"
        expect_in(window, "compare-summary", "parse is 50% slower", "B costs more", "+300 ±")
        window.key("Home")
        expect_in(window, "compare-hint", "parse", "slower")
        window.activate("remove-run", ("b", 1))
        expect_in(window, "compare-summary", "to 1198")


def test_a_changed_file_is_compared_with_its_previous_version(folder):
    with Window(write_folded(folder, text=BEFORE)) as window:
        write_folded(folder, text=AFTER)
        window.activate("compare-versions")
        expect_in(window, "compare-summary", "+200")
        write_folded(folder, text="main;parse 1500\n")
        window.activate("reload")
        expect_in(window, "compare-summary", "+500")


def test_two_ranges_of_one_file(folder):
    with Window(write_cpuprofile(folder)) as window:
        window.activate("compare-ranges")
        assert window.state("compare-timelines")
        window.key("Home")
        expect_in(window, "compare-hint", "first: 40", "→ 0")
        summary = window.state("compare-summary")
        window.activate("reload")
        window.expect("compare-summary", summary)


def test_the_transforms_of_one_side_apply_to_both(folder):
    with Window(*write_pair(folder)) as window:
        window.activate("side", "b")
        window.activate("search", "parse")
        window.key("ctrl+g")
        window.activate("transform", "drop")
        window.activate("view", "compare")
        expect_in(window, "compare-summary", "from 400 to 300")
        expect_in(window, "compare-warnings", "new.folded apply to both sides (Dropped: parse)")


def test_runs_are_moved_and_normalized(folder):
    costs = {"a1": 100, "a2": 300, "b1": 400, "b2": 800}
    files = [write_folded(folder, f"{name}.folded", f"work {cost}\n") for name, cost in costs.items()]
    with Window(*files) as window:
        expect_in(window, "compare-summary", "from 200 to 600")
        window.activate("move-run", ("a", 1))
        expect_in(window, "compare-summary", "from 100 to 500")
        window.activate("compare-normalize")
        window.key("Home")
        expect_in(window, "compare-hint", "work: 100 → 100")


def test_the_markers_of_one_file_count_as_runs(folder):
    def write(name, lengths):
        return write_trace(folder, name, [("run", 100 * i, ms) for i, ms in enumerate(lengths)])

    files = write("a.json", [30, 31, 29]), write("b.json", [50, 51, 49])
    with Window("--split-runs", "marker:run", *files) as window:
        expect_in(window, "compare-summary", "B costs more", "+20.0 ms ±")


def test_a_listed_group_comes_before_the_total_in_the_headline(folder):
    def write(name, slow_ms):
        """Each of the forty steps of a category changes by less than the minimum effect."""
        steps = [("Layout", slow_ms)] * 40 + [("Graphics", 10)] * 80
        events = [
            {"ph": "X", "name": f"step{i}", "cat": category, "pid": 1, "tid": 1, "ts": 20000 * i, "dur": ms * 1000}
            for i, (category, ms) in enumerate(steps)
        ]
        (folder / name).write_text(json.dumps({"traceEvents": events}))
        return folder / name

    files = [write(f"{side}{run}.json", ms + run / 100) for side, ms in (("a", 10), ("b", 15)) for run in range(3)]
    with Window(*files) as window:
        window.activate("compare-rows", "category")
        expect_in(window, "compare-summary", "Layout is 50% slower")
        window.activate("swap-sides")
        expect_in(window, "compare-summary", "Layout takes 33% less time")
        window.activate("compare-rows", "function")
        assert "Layout" not in window.state("compare-summary")
        window.key("ctrl+6")
        assert window.state("compare-view") == "table", "only snapshots have a Heap view"


def test_each_side_has_its_own_source_map(folder):
    build = Build()
    old = build.write_map(folder / "old" / "app.js.map")
    new = build.write_map(folder / "new" / "app.js.map", sourcesContent=[SOURCE.replace("formatPrice", "formatTotal")])
    for side in "ab":
        (folder / side).mkdir()

    def expect_row(window, name, text):
        window.activate("search", name)
        window.click(window.find("Changes", row=0))
        expect_in(window, "compare-hint", text)

    with Window("--before-symbols", old, *(build.write_trace(folder / side / "run.json") for side in "ab")) as window:
        assert window.title() == "a → b"
        expect_row(window, "formatPrice", "→ 0")
        window.activate("choose-side-symbols", "b")
        window.choose_file("Add Symbols Folder for B", new)
        expect_row(window, "formatTotal", "formatTotal: 0")
        window.activate("swap-sides")
        window.activate("reload")
        expect_row(window, "formatPrice", "formatPrice: 0")


def test_ctrl_shift_o_asks_for_the_other_file(folder):
    before, after = write_pair(folder)
    with Window(before) as window:
        window.key("ctrl+shift+o")
        window.choose_file("Compare With", after)
        expect_in(window, "compare-summary", "+200")


def test_runs_are_added_and_replaced(folder):
    a, b, more, other = (write_folded(folder, f"{cost}.folded", f"work {cost}\n") for cost in (100, 200, 400, 700))
    with Window(a, b) as window:
        window.activate("add-runs", "b")
        window.choose_file("Add Runs to B", more)
        expect_in(window, "compare-summary", "from 100 to 300")
        window.activate("replace-side", "b")
        window.choose_file("Replace B", other)
        expect_in(window, "compare-summary", "from 100 to 700")


def test_different_units_are_refused(folder):
    trace = write_trace(folder, "trace.json", [("work", 0, 10)])
    with Window(write_folded(folder), trace) as window:
        expect_in(window, "compare-summary", "The units differ")
        window.activate("side", "b")
        assert window.title() == "trace.json"


def test_the_graphs_follow_their_switches_and_the_selection(folder):
    with Window(*write_pair(folder)) as window:
        window.key("ctrl+2")
        parse = window.find("BdFlameGraph", box="parse")
        red, green, _ = window.pixel(parse)
        assert red > green + 20
        window.activate("compare-threshold", 400.0)
        red, green, _ = window.pixel(parse)
        assert abs(red - green) < 10

        window.activate("compare-threshold", 0.0)
        window.activate("compare-widths", "a")
        window.activate("compare-measure", "total")
        window.hover(window.find("BdFlameGraph", box="log"))
        expect_in(window, "compare-hint", "log: total 100 → 0")

        window.move_pointer_away()
        window.key("ctrl+3", "Down", "Down", "Down")
        expect_in(window, "compare-hint", "parse: total 600 → 900")


def test_one_slower_call_shows_though_its_function_got_faster(folder):
    def write(name, lengths):
        calls = [("step", 1 + 60 * i, length) for i, length in enumerate(lengths)]
        return write_trace(folder, name, [("main", 0, 200), *calls])

    with Window(write("a.json", [30, 30, 30]), write("b.json", [10, 55, 10])) as window:
        window.activate("compare-view", "calls")
        window.click(window.find("Calls that changed most"))
        window.key("Home")
        expect_in(window, "compare-hint", "step: 30", "→ 55", "+25")


def test_a_view_with_nothing_to_show_says_why(folder):
    with Window(*write_pair(folder)) as window:
        window.activate("compare-view", "path")
        expect_in(window, "compare-hint", "No objective is in every run")
        window.activate("compare-view", "calls")
        expect_in(window, "compare-hint", "A has no calls in time order")


tap.main()
