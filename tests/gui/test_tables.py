"""The call tree and the thread picker, by keyboard and pointer."""

import json

import tap
from harness import Window
from profiles import write_folded

TREE = "Call tree"


def walk(window, *steps):
    for keys, name in steps:
        window.key(*keys.split())
        window.expect("selection", name)


def test_keys_walk_the_tree(folder):
    with Window(write_folded(folder), view="tree") as window:
        window.click(window.find(TREE, row=2))
        window.expect("selection", "read_body")
        walk(
            window,
            ("Left", "parse"),
            ("Left Down", "render"),
            ("Right Right", "draw"),
            ("End", "cleanup"),
            ("Home asterisk Down Down Down", "read_header"),
            ("Escape", ""),
        )
        window.activate("search", "/^(draw|parse)$/")
        walk(window, ("F3", "parse"), ("F3", "draw"), ("shift+F3", "parse"))


def test_the_pointer_opens_and_sorts(folder):
    with Window(write_folded(folder), view="tree") as window:
        window.click(window.find(TREE, row=4), count=2)
        walk(window, ("Down", "draw"))

        # Closing parse by its arrow moves render up, and leaves the selection alone.
        window.click(window.find(TREE, expander=1))
        walk(window, ("Up Up", "parse"))

        window.click(window.find("Function"))
        window.click(window.find(TREE, row=1))
        window.expect("selection", "cleanup")


def test_a_deep_tree_opens_at_its_end(folder):
    stack = ";".join(f"level{depth}" for depth in range(2000))
    with Window(write_folded(folder, text=f"{stack} 1\n"), view="tree") as window:
        window.click(window.find(TREE, row=5))
        assert window.state("selection").startswith("level19")
        walk(window, ("End", "level1999"), ("Left", "level1998"), ("Home", "level0"))


def test_threads_are_picked_by_keyboard(folder):
    events = [
        event
        for tid, name, duration in [(1, "Main", 60000), (2, "Worker", 30000), (3, "Audio", 10000)]
        for event in (
            {"ph": "M", "name": "thread_name", "pid": 1, "tid": tid, "args": {"name": name}},
            {"ph": "X", "name": "work", "pid": 1, "tid": tid, "ts": 0, "dur": duration},
        )
    ]
    path = folder / "threads.json"
    path.write_text(json.dumps(events))

    with Window(path) as window:
        window.key("ctrl+t")
        window.type("work")
        window.key("Return")
        assert "30.0%" in window.state("shown")

        window.key("ctrl+t")
        window.key("Down", "End", "space", "Escape")
        assert "40.0%" in window.state("shown")


if __name__ == "__main__":
    tap.main()
