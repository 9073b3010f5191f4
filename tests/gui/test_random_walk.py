"""Whatever is asked for, in whatever order, the window neither warns nor gets stuck."""

import ast
import random
import re

import tap
from harness import EXAMPLES, Area, Window
from profiles import write_cpuprofile, write_folded

# These end the walk, or open a dialog that would wait for an answer.
LEFT_OUT = {"close", "open", "compare", "export-image", "export-table", "show-warnings", "choose-threads"}
VIEWS = ["flame", "tree", "functions", "chart", "markers", "allocations", "backtrack", "compare"]
KEYS = ["Up", "Down", "Left", "Right", "Return", "Escape", "Tab", "End", "plus"]


def list_values(folder):
    files = [*sorted(EXAMPLES.glob("*.gz")), write_folded(folder), write_cpuprofile(folder)]
    return {
        "allocations-view": ["tree", "flame", "classes", "causes", "nonsense"],
        "collection": [-5, 0, 3, 10**6],
        "color-by": ["category", "library", "nonsense"],
        "compare-path": files,
        "compare-view": ["table", "flame", "stacked", "calls", "path", "nonsense"],
        "frames": ["all", "js", "native", "nonsense"],
        "functions-pane": ["calls", "source", "nonsense"],
        "join": files,
        "markers-section": ["list", "summary", "network", "jank", "nonsense"],
        "metric": ["samples", "time", "cpu", "alloc-bytes", "nonsense"],
        "nth-view": range(-1, 10),
        "open-path": [*files, folder / "missing"],
        "remove-transform": [0, 1, 9],
        "search": ["", "e", "<b>&", "/(/", "/^r/"],
        "select-range": [(0.0, 50.0), (300.0, 900.0), (9.0, 3.0), (-1e300, 1e300)],
        "side": ["a", "b", "nonsense"],
        "transform": ["focus", "merge", "drop", "collapse", "nonsense"],
        "view": [*VIEWS, "nonsense"],
    }


def test_random_actions(folder):
    """A view brings its actions with it, so each stretch of the walk starts in another."""
    values = list_values(folder)
    choose = random.Random(1).choice

    with Window(wait=False) as window:
        for view in VIEWS:
            example = "firefox-gc" if view == "allocations" else "chromium-click"
            window.activate("open-path", EXAMPLES / f"{example}.json.gz")
            window.expect("status", "ready")
            if view == "compare":
                window.activate("compare-path", choose(values["compare-path"]))
                window.expect("status", "ready")
            window.activate("view", view)
            window.expect("view", view)

            described = window.call("DescribeAll")
            names = set(ast.literal_eval(window.call("List"))[0]) - LEFT_OUT
            plain = {name for name in names if takes_no_value(described, name)}
            for step in range(50):
                action = choose(sorted(plain | names & values.keys()))
                value = choose(values[action]) if action in values else None
                window.activate(action, value, check=False)
                if step % 20 == 9:
                    window.click(Area(choose(range(900)), choose(range(250, 500))))
                    window.key(choose(KEYS), choose(KEYS))

        window.activate("open-path", values["open-path"][0])
        window.expect("status", "ready")


def takes_no_value(described, name):
    return re.search(rf"'{name}': \(\w+, (signature )?''", described)


tap.main()
