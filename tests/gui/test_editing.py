"""Edits make a new document, which can be taken back."""

import etl
import tap
from harness import Window, wait_until

RULES = '[[labels]]\nname = "Work"\nfuncPrefixes = ["parse"]\n'


def heaviest(window):
    """Return the name in the first row of the table of functions."""
    window.activate("view", "functions")
    window.key("Down", "Home")
    return window.state("selection")


def test_a_join_is_made_and_taken_back(folder):
    (folder / "a.folded").write_text("main;parse 3\n")
    (folder / "b.folded").write_text("main;paint 9\n")
    with Window(folder / "a.folded", view="functions") as window:
        assert not window.is_enabled("undo-edit")
        window.activate("join", bytes(folder / "b.folded"))
        assert heaviest(window) == "paint"

        window.activate("undo-edit")
        assert heaviest(window) == "parse"
        assert not window.is_enabled("undo-edit")


def test_the_parts_of_a_trace_are_read_together(folder):
    machine, kernel, user = etl.Machine(), folder / "kernel.etl", folder / "user.etl"
    kernel.write_bytes(machine.file([machine.walked_sample(1, 8, 12, [0x1000])]))
    user.write_bytes(machine.file([machine.js_method(0, 8, 0x1000, "draw", 1, 1)], session="User"))
    with Window(kernel, view="functions") as window:
        window.activate("join", bytes(user))
        assert heaviest(window) == "draw"

    with Window(user, kernel, view="functions") as window:
        assert heaviest(window) == "draw"
        user.write_bytes(machine.file([machine.js_method(0, 8, 0x1000, "paint", 1, 1)], session="User"))
        window.activate("reload")
        assert heaviest(window) == "paint"


def test_a_failed_edit_changes_nothing(folder):
    (folder / "a.folded").write_text("main;parse 3\nmain;/srv/app/run 9\n")
    (folder / "rules.toml").write_text(RULES)
    with Window(folder / "a.folded", view="functions") as window:
        window.activate("apply-labels", str(folder / "absent.toml"))
        window.activate("keep-threads", "absent")
        assert not window.is_enabled("undo-edit")

        window.activate("apply-labels", str(folder / "rules.toml"))
        assert window.is_enabled("undo-edit")
        for action in ("keep-shown", "merge-runs", "strip"):
            window.activate(action)
        assert heaviest(window) == "<path 1>"


def test_the_dialog_works_by_keyboard(folder):
    (folder / "a.folded").write_text("main;/srv/app/run 9\n")
    with Window(folder / "a.folded", view="functions") as window:
        window.activate("edit")
        window.enter_dialog("Edit Profile")
        window.key("alt+p", "alt+a")
        wait_until(lambda: window.is_enabled("undo-edit"), "the edit")


tap.main()
