"""The Markers page. What it selects shows in the amount of time that is on show."""

import json

import tap
from harness import Window, wait_until
from packets import capture, lossy_click
from profiles import write_folded


def write_trace(folder):
    def event(name, start_ms, **more):
        return {"name": name, "pid": 1, "tid": 1, "ts": start_ms * 1000, "ph": "I", **more}

    def span(name, start_ms, duration_ms, **args):
        return event(name, start_ms, ph="X", dur=duration_ms * 1000, args=args)

    events = [
        event("thread_name", 0, ph="M", args={"name": "CrRendererMain"}),
        span("RunTask", 0, 20),
        span("RunTask", 100, 60),
        span("RunTask", 200, 120),
        span("FunctionCall", 210, 35, url="<b>app.js"),
        event("ResourceSendRequest", 110, args={"data": {"requestId": "1", "url": "http://a/b"}}),
        event("ResourceFinish", 155, args={"data": {"requestId": "1"}}),
    ]
    path = folder / "trace.json"
    path.write_text(json.dumps(events))
    return path


def click_row(window, row, count=1):
    window.click(window.find("BdTableBody", row=row), count=count)


def assert_shown(window, amount):
    assert window.state("shown").startswith(amount), window.state("shown")


def test_the_list_follows_the_query(folder):
    with Window(write_trace(folder), view="markers") as window:
        window.expect("markers-shown", "6 markers")
        window.activate("search", "app.js")
        window.expect("markers-shown", "1 marker")
        window.activate("search", "/(/")
        window.expect("markers-shown", "")
        window.activate("search", "")
        window.activate("select-range", (100.0, 150.0))
        window.expect("markers-shown", "2 markers")
        window.key("alt+Left")
        window.expect("markers-shown", "6 markers")


def test_a_row_selects_its_range(folder):
    with Window(write_trace(folder), view="markers") as window:
        click_row(window, 1, count=2)
        window.expect("markers-shown", "3 markers")
        assert_shown(window, "60.0 ms")

        # The row stays selected through new rows and a switch of view.
        window.key("alt+Left")
        window.activate("view", "flame")
        window.activate("view", "markers")
        window.expect("markers-shown", "6 markers")
        window.activate("select-marker-range")
        assert_shown(window, "60.0 ms")


def test_sorting(folder):
    with Window(write_trace(folder), view="markers") as window:
        window.click(window.find("Duration"))
        click_row(window, 0)
        window.key("Down", "Down", "Return")
        assert_shown(window, "35.0 ms")


def test_summary_and_network(folder):
    with Window(write_trace(folder), view="markers") as window:
        window.activate("markers-section", "summary")
        window.expect("markers-shown", "4 names")
        click_row(window, 0, count=2)
        assert_shown(window, "120 ms")

        window.activate("markers-section", "network")
        window.expect("markers-shown", "0 of 1 request")
        window.key("alt+Left")
        window.expect("markers-shown", "1 of 1 request")
        click_row(window, 0, count=2)
        assert_shown(window, "45.0 ms")


def test_one_click_selects_jank(folder):
    with Window(write_trace(folder), view="markers") as window:
        window.activate("markers-section", "jank")
        for row, amount in enumerate(["120 ms", "60.0 ms"]):
            click_row(window, row)
            assert_shown(window, amount)
            window.expect("markers-shown", "2 of 2 stretches")


def test_it_is_hidden_without_markers(folder):
    with Window(write_folded(folder)) as window:
        window.activate("view", "markers")
        assert window.state("view") == "flame"


def test_a_dropped_capture_is_joined(folder):
    text, connection = lossy_click()
    (folder / "trace.json").write_text(text)
    (folder / "capture").write_bytes(capture(connection))

    def shows_stalls(window):
        window.activate("view", "markers")
        window.activate("markers-section", "network")
        return bool(window.locate("Stalled"))

    with Window(folder / "trace.json") as window:
        window.drop(folder / "capture", across=0.8)
        wait_until(lambda: shows_stalls(window), "the packets")
        window.activate("undo-edit")
        assert not shows_stalls(window)

        window.drop(folder / "capture", folder / "trace.json")
        wait_until(lambda: shows_stalls(window), "the packets")


if __name__ == "__main__":
    tap.main()
