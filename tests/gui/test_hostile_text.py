"""Names stay text in every view, tooltip, menu, chip and dialog. Any warning ends the program."""

import hostile
import tap
from spoken import SpokenWindow

LONGEST_TEXT = 4200


def check(window, place):
    """A tooltip is a node's description. Markup that had been obeyed would be missing."""
    nodes = window.nodes()
    texts = [(node.role, text) for node in nodes for text in (node.name, node.description)]
    texts.append(("title", window.title()))
    faults = {
        (role, text[:100], len(text))
        for role, text in texts
        if hostile.RAW.search(text) or len(text) > LONGEST_TEXT
    }
    assert not faults, (place, faults)
    assert any(hostile.MARKUP in text for _, text in texts), place


def check_popup(window, place, action=None, key=None):
    window.activate(action) if action else window.key(key)
    check(window, place)
    window.dismiss()


def pick_heaviest(window):
    window.activate("search", "<b>")
    window.activate("next-match")
    assert hostile.MARKUP in window.describe("selection")


def test_a_trace(folder):
    with SpokenWindow(hostile.write_trace(folder)) as window:
        pick_heaviest(window)
        for view in ("flame", "chart", "markers", "backtrack"):
            window.activate("view", view)
            window.key("Down", "Down", "Right")
            window.hover(window.find(f"Bd{view.title()}Page").at(0.4, 0.2))
            check_popup(window, view, key="Menu")
        for action in ("choose-threads", "show-warnings"):
            check_popup(window, action, action)

        window.activate("compare-path", hostile.write_long_names(folder))
        window.expect("view", "compare")
        window.key("Down", "Down")
        check(window, "compare")


def test_a_heap_snapshot(folder):
    with SpokenWindow(hostile.write_heap(folder), view="heap") as window:
        for name in ("State", "User"):
            window.activate("search", name)
            window.click(window.find("Classes", row=0))
            window.key("Right", "Down")
            check(window, name)


def test_allocations_libraries_and_chips(folder):
    with SpokenWindow(hostile.write_allocations(folder), view="allocations") as window:
        window.key("bracketright")
        check(window, "allocations")
        window.activate("view", "tree")
        pick_heaviest(window)
        window.activate("transform", "merge")
        check_popup(window, "libraries", "show-libraries")
        check_popup(window, "edit", "edit")


def test_long_names_and_errors(folder):
    path = hostile.write_long_names(folder)
    with SpokenWindow(path) as window:
        pick_heaviest(window)
        window.hover(window.find("Flame graph", box="").at(down=1.5))
        check(window, "long")
        window.activate("show-source")
        window.activate("transform", "focus")
        check_popup(window, "source", key="Menu")

        window.activate("open-path", path.with_suffix(".absent"))
        assert window.state("status") == "error"
        check(window, "error")


tap.main()
