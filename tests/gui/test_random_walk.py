"""Whatever is asked for, in whatever order, the window neither warns nor gets stuck."""

import ast
import random

import tap
from harness import EXAMPLES, Window
from profiles import write_cpuprofile, write_folded

# These end the walk, or open a dialog that would wait for an answer.
LEFT_OUT = {"close", "open", "show-warnings", "choose-threads"}
VIEWS = ["flame", "tree", "functions", "chart", "markers", "allocations", "backtrack", "compare"]


def test_random_actions(folder):
    files = [*sorted(EXAMPLES.glob("*.gz")), write_folded(folder), write_cpuprofile(folder)]
    values = {
        "color-by": ["category", "library", "nonsense"],
        "frames": ["all", "js", "native", "nonsense"],
        "metric": ["samples", "time", "cpu", "alloc-bytes", "nonsense"],
        "nth-view": range(-1, 10),
        "open-path": [*files, folder / "missing"],
        "search": ["", "e", "<b>&", "/(/", "/^r/"],
        "select-range": [(0.0, 50.0), (300.0, 900.0), (9.0, 3.0), (-1e300, 1e300)],
        "view": [*VIEWS, "nonsense"],
    }
    choose = random.Random(1).choice

    with Window(wait=False) as window:
        names = set(ast.literal_eval(window.call("List"))[0]) - LEFT_OUT
        plain = {name for name in names if "signature ''" in window.describe(name)}
        actions = sorted(plain) + sorted(values) * 2
        for step in range(400):
            action = choose(actions)
            window.activate(action, choose(values[action]) if action in values else None)
            if step % 40 == 39:
                window.click(choose(range(900)), choose(range(250, 500)))
                window.key(choose(["Up", "Down", "Return", "Escape"]))

        window.activate("open-path", files[0])
        window.expect("status", "ready")


tap.main()
