"""The Chart view under a real pointer and keyboard."""

import json
import re

import tap
from harness import Window, wait_until
from profiles import write_folded

CHART = "Chart of calls in time order"
RULER = -1


def write_trace(folder):
    """Three threads in 100 ms. Main runs task (step, step), has an instant and ends with late."""
    spans = [
        (1, "task", 0, 60),
        (1, "step", 0, 20),
        (1, "step", 20, 30),
        (1, "late", 90, 10),
        (2, "decode", 10, 40),
        (3, "fetch", 50, 5),
    ]
    events = [
        {"ph": "X", "pid": 1, "tid": tid, "name": name, "ts": start * 1000, "dur": length * 1000}
        for tid, name, start, length in spans
    ]
    events += [
        {"ph": "M", "pid": 1, "tid": tid, "name": "thread_name", "args": {"name": name}}
        for tid, name in enumerate(["Main", "Decoder", "Network"], 1)
    ]
    events.append({"ph": "i", "pid": 1, "tid": 1, "name": "ping", "ts": 70_000})
    path = folder / "trace.json"
    path.write_text(json.dumps(events))
    return path


def expect_selected(window, pattern):
    wait_until(lambda: re.match(pattern, window.state("chart-selection")), pattern)


def visible(window):
    start, end = re.search(r"<\(([^,]+), ([^)]+)\)>", window.describe("chart-visible")).groups()
    return float(start), float(end)


def expect_visible(window, start, end):
    wait_until(
        lambda: abs(visible(window)[0] - start) + abs(visible(window)[1] - end) < 2,
        f"the view to show {start} to {end} ms",
    )


def open_chart(folder):
    return Window(write_trace(folder), view="chart")


def test_keys_walk_calls_and_markers_and_zoom(folder):
    with open_chart(folder) as window:
        for keys, pattern in [
            (["Down"], "Main"),
            (["Down", "Down"], r"step · 20\S* ms from 0\.000"),
            (["Right"], r"step · 30\S* ms from 20\.000"),
            (["Up", "End"], "late"),
            (["Down", "Down"], r"ping · at 70\.000"),
            (["shift+Down", "Down"], "decode"),
        ]:
            window.key(*keys)
            expect_selected(window, pattern)

        window.key("Return")
        expect_visible(window, 8, 52)
        window.key("Escape")
        expect_visible(window, 0, 100)


def test_the_selection_survives_views_and_queries(folder):
    with open_chart(folder) as window:
        window.key("Down", "Down", "Down")
        window.expect("selection", "step")
        window.activate("view", "flame")
        window.activate("invert")
        window.activate("view", "chart")
        window.activate("hide-idle")
        expect_selected(window, "step · 20")

        window.activate("search", "fetch")
        window.activate("next-match")
        expect_selected(window, "fetch")


def test_ranges_go_both_ways_and_are_undone(folder):
    with open_chart(folder) as window:
        everything = window.state("shown")
        window.key("Down", "Down", "End", "space")
        wait_until(lambda: re.match(r"10\S* ms shown", window.state("shown")), "the range of late")
        expect_visible(window, 0, 100)
        window.key("alt+Left")
        window.expect("shown", everything)
        window.activate("select-range", (30.0, 50.0))
        expect_visible(window, 29, 51)


def test_threads_are_pinned_hidden_and_found(folder):
    with open_chart(folder) as window:
        window.key("Down", "End", "p", "Home")
        expect_selected(window, "Network.*pinned")
        window.key("p", "Home", "h", "Home")
        expect_selected(window, "Decoder")
        window.key("shift+h", "Home", "Left")
        expect_selected(window, "Main.*collapsed")
        window.key("t")
        window.type("netw")
        window.key("Return", "Down", "Home")
        expect_selected(window, "Network")


def test_the_pointer_zooms_pans_and_selects(folder):
    with open_chart(folder) as window:
        window.click(window.find(CHART, time=20, row=0), count=2)
        expect_selected(window, "task")
        expect_visible(window, 0, 63)
        window.drag(window.find(CHART, time=50), window.find(CHART, time=20))
        expect_visible(window, 30, 93)

        # When the chart shows all, the minimap above it has the same axis.
        window.key("0")
        minimap = window.find("Minimap")
        window.drag(*(window.find(CHART, time=ms).level_with(minimap) for ms in (50, 75)))
        expect_visible(window, 50, 75)
        window.drag(*(window.find(CHART, time=ms, row=RULER) for ms in (55, 60)))
        wait_until(lambda: "shown" in window.state("shown"), "a range")


def test_the_minimap_steers_the_chart(folder):
    with open_chart(folder) as window:

        def at(ms):
            return window.find("Minimap", time=ms)

        for start_ms, end_ms, expected in [
            (40, 60, (40, 60)),  # a new frame
            (50, 30, (20, 40)),  # the whole frame
            (40, 70, (20, 70)),  # its end
            (20, 50, (50, 70)),  # its start
            (60, 5, (0, 20)),  # the whole frame, which stops at the edge
        ]:
            window.drag(at(start_ms), at(end_ms))
            expect_visible(window, *expected)

        window.click(at(80))
        expect_visible(window, 70, 90)
        window.key("0")
        expect_visible(window, 0, 100)


def test_the_wheel_zooms_and_pans(folder):
    wheel_up, wheel_down = 4, 5
    with open_chart(folder) as window:
        with window.holding("ctrl"):
            window.click(window.find(CHART, time=50, row=0), button=wheel_up)
        expect_visible(window, 13, 87)
        with window.holding("shift"):
            window.click(window.find(CHART, time=50, row=0), button=wheel_down, count=3)
        expect_visible(window, 26, 100)
        window.click(window.find("Minimap", time=10), button=wheel_up)
        expect_visible(window, 35.5, 90.4)


def test_the_minimap_shows_calls_and_not_states(folder):
    """The thread runs all the time, but its samples end halfway."""
    switches = [f"app 1/1 [000] {time}: PERF_RECORD_SWITCH {way}\n" for time, way in [("1.000", "IN"), ("1.100", "OUT")]]
    samples = [f"app 1/1 [000] 1.{ms:03}: 1000000 cpu-clock:\n\t1000 main+0x1 (/bin/app)\n\n" for ms in range(1, 50)]
    path = folder / "perf.txt"
    path.write_text("".join([switches[0], *samples, switches[1]]))

    with Window(path, view="chart") as window:
        minimap = window.find("Minimap")
        early, late = (window.find(CHART, time=ms).level_with(minimap) for ms in (25, 85))
        background = window.pixel(late.at(down=0.75))
        assert window.pixel(early.at(down=0.12)) != window.pixel(late.at(down=0.12)) == background


def test_a_page_has_named_lanes_above_its_threads(folder):
    def event(cat, name, phase, ms, **rest):
        return {"pid": 1, "tid": 1, "cat": cat, "name": name, "ph": phase, "ts": ms * 1000, **rest}

    timing = {"type": "click", "interactionId": 1, "timeStamp": 7, "processingStart": 9, "processingEnd": 29}
    events = [
        event("__metadata", "thread_name", "M", 0, args={"name": "CrRendererMain"}),
        event("toplevel", "RunTask", "X", 0, dur=1000),
        event("toplevel", "RunTask", "X", 12, dur=20_000),
        event("screenshot", "Screenshot", "I", 0, args={"snapshot": "bm8gcGljdHVyZQ=="}),
        event("devtools.timeline", "EventTiming", "b", 10, id=1, args={"data": timing}),
        event("devtools.timeline", "EventTiming", "e", 40, id=1),
        event("blink.user_timing", "shown", "I", 30),
        event("loading", "a", "I", 50),
        event("loading", "b", "I", 51),
        event("v8", "c", "I", 52),
        event("v8", "Nodes", "C", 0, args={"value": 5}),
        event("v8", "Nodes", "C", 60, args={"value": 5}),
    ]
    path = folder / "page.json"
    path.write_text(json.dumps(events))

    with Window(path, view="chart") as window:
        window.key("Down", "Down")
        expect_selected(window, r"Screenshot · 60\.0 ms from 0")
        window.key("Down", "Down")
        expect_selected(window, r"click · 30\.0 ms .* input delay 2\.00 ms, handlers 20\.0 ms, presentation 8\.00 ms")
        for title in ["Timings", "CrRendererMain", "loading · 2", "v8 · 1", "Nodes.* · always 5.* · collapsed"]:
            window.key("shift+Down")
            expect_selected(window, title)

        window.activate("chart-find-threads", "timings")
        window.key("Down", "Down")
        expect_selected(window, "shown · at 30")
        window.key("b")
        window.expect("backtrack-objective", "shown")


def test_a_file_without_times_has_no_chart(folder):
    with Window(write_folded(folder), view="chart") as window:
        assert window.state("view") == "flame"


tap.main()
