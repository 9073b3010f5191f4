"""Transforms by key, their chips, and undo."""

import tap
from harness import Window
from profiles import write_folded


def test_a_transform_is_one_step_and_the_selection_survives_it(folder):
    with Window(write_folded(folder)) as window:
        whole = window.state("shown")
        window.activate("search", "render")
        window.activate("next-match")
        window.activate("focus-view")
        window.key("f")
        focused = window.state("shown")
        assert focused.startswith("30")

        window.activate("view", "tree")
        assert window.state("selection") == "render"
        window.activate("undo")
        window.expect("shown", whole)
        window.activate("redo")
        window.expect("shown", focused)
        window.activate("remove-transform", 0)
        window.expect("shown", whole)

        window.activate("focus-view")
        window.key("d")
        assert window.state("shown").startswith("70")


tap.main()
