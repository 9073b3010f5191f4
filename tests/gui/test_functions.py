"""The Functions view and the source."""

import json
from pathlib import Path

import tap
from harness import Window
from profiles import write_folded

EXAMPLES = Path(__file__).resolve().parents[2] / "data/examples"
GO = EXAMPLES / "go-wordcount.pprof"
SOURCES = EXAMPLES / "sources/wordcount"


def select(window, name):
    window.activate("search", name)
    window.activate("next-match")
    window.activate("focus-view")


def test_a_row_is_the_selection_of_every_view(folder):
    with Window(write_folded(folder), view="functions") as window:
        window.activate("focus-view")
        window.key("Home", "Down")
        window.expect("selection", "draw")
        for view in ["flame", "tree", "functions"]:
            window.activate("view", view)
            assert window.state("selection") == "draw"

        window.key("l")
        assert "names no source file" in window.state("source")
        window.activate("functions-pane", "calls")
        window.activate("focus-view")
        window.key("d")
        assert window.state("shown").startswith("70")


def test_source_opens_at_the_hottest_line_of_the_selection():
    with Window(f"--source-root={SOURCES}", GO) as window:
        select(window, "main.distinct")
        window.key("l")
        window.expect("view", "functions")
        window.expect("source", f"{SOURCES}/main.go:25")
        select(window, "main.makeText")
        window.expect("source", f"{SOURCES}/main.go:16")
        select(window, "strings.ToLower")
        assert "strings.go” was not found" in window.state("source")


def test_a_long_file_opens_at_a_late_line(folder):
    script = folder / "long.js"
    script.write_text("".join(f"line{number}();\n" for number in range(1, 60001)))
    frame = {"functionName": "late", "url": f"file://{script}", "lineNumber": 54999}
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
             {"id": 2, "callFrame": frame}]
    profile = folder / "long.cpuprofile"
    profile.write_text(json.dumps({"nodes": nodes, "startTime": 0, "endTime": 2000,
                                   "samples": [2, 2], "timeDeltas": [0, 1000]}))

    with Window(profile) as window:
        select(window, "late")
        window.key("l")
        window.expect("source", f"{script}:55000")


def test_a_missing_file_is_found_in_a_chosen_folder():
    with Window(GO) as window:
        select(window, "main.distinct")
        window.activate("show-source")
        assert "was not found" in window.state("source")
        window.click(window.find("Source Folder…"))
        window.choose_file("Choose the Source", SOURCES)
        window.expect("source", f"{SOURCES}/main.go:25")


def test_a_pattern_is_asked_for_and_a_bad_one_is_not_applied(folder):
    with Window(write_folded(folder)) as window:
        window.activate("search", "read_")
        window.activate("transform", "fold")
        window.enter_dialog("Fold Frames")
        window.type("/read(/")
        window.key("Return")
        assert not window.is_enabled("undo")
        window.key("BackSpace", "BackSpace", "slash", "Return")
        window.expect("matches", "No matches")


tap.main()
