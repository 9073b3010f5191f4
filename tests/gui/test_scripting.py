"""The window has each action that docs/scripting.md lists, with the types given there."""

import re

import tap
from harness import APP_ID, APP_PATH, EXAMPLES, ROOT, Window
from heap import Shop

VIEWS = ["functions", "chart", "markers", "allocations", "backtrack"]
STATES = {"": r"@av \[\]", "s": r"\[<['\"]", "b": r"\[<(true|false)>", "i": r"\[<-?\d+>", "(dd)": r"\[<\(\d"}
STATES["d"] = r"\[<\d+\.\d"


def list_promises():
    """Each action's name, and the types of its parameter and its state."""
    for line in (ROOT / "docs" / "scripting.md").read_text().splitlines():
        if line.startswith("| `"):
            names, parameter, state = (cell.strip().replace("`", "") for cell in line.split("|")[1:4])
            yield from ((name, parameter, state) for name in names.split(", "))


def set_state(window, name, text):
    arguments = f"({name!r}, <{text}>, @a{{sv}} {{}})"
    window.bus.call(APP_ID, f"{APP_PATH}/window/1", "org.gtk.Actions.SetState", arguments)
    window.settle()


def check_promises(window, promises):
    for name, parameter, state in promises:
        description = window.describe(name)
        pattern = rf"\(\((true|false), signature '{re.escape(parameter)}', {STATES[state]}"
        assert re.match(pattern, description), f"{name}: {description}"


def test_each_listed_action_of_a_heap_exists(folder):
    path = Shop().write(folder / "shop.heapsnapshot")
    with Window(path, path) as window:
        window.activate("view", "heap")
        check_promises(window, [promise for promise in list_promises() if "heap" in promise[0]])


def test_each_listed_action_exists():
    promises = [promise for promise in list_promises() if "heap" not in promise[0]]
    assert len(promises) > 50

    with Window(EXAMPLES / "chromium-click.json.gz") as window:
        for view in VIEWS:
            window.activate("view", view)
        check_promises(window, promises)


def test_a_script_cannot_set_a_reading_or_a_bad_value():
    with Window(EXAMPLES / "chromium-click.json.gz") as window:
        for name, value in [
            ("status", "'error'"),
            ("shown", "'all'"),
            ("view", "'none'"),
            ("metric", "'none'"),
            ("frames", "'none'"),
            ("compare-view", "'none'"),
            ("compare-threshold", "-1.0"),
            ("compare-threshold", "nan"),
        ]:
            before = window.state(name)
            set_state(window, name, value)
            assert window.state(name) == before, name


def test_the_actions_of_a_profile_wait_for_one():
    with Window() as window:
        set_state(window, "invert", "true")
        assert not window.is_enabled("invert") and window.state("invert") is False

        window.activate("search", "count")
        window.activate("open-path", EXAMPLES / "go-wordcount.pprof")
        assert window.is_enabled("invert") and "match" in window.state("matches")


if __name__ == "__main__":
    tap.main()
