"""Opening zip files in the window."""

import zipfile

import tap
from harness import Window, wait_until


def write_zip(path, *names):
    with zipfile.ZipFile(path, "w") as archive:
        for i, name in enumerate(names):
            archive.writestr(name, f"main;work {100 + i}\n")
    return path


def test_the_members_are_offered(folder):
    with Window(write_zip(folder / "lone.zip", "run.txt")) as window:
        assert "lone.zip" in window.title()
        window.activate("open-path", write_zip(folder / "runs.zip", "first.txt", "second.txt"))
        window.enter_dialog("Choose a Profile")
        window.key("Down", "Return")
        wait_until(lambda: "second.txt" in window.title(), "the chosen member")
        window.activate("reload")
        assert "second.txt" in window.title()


def test_two_archives_are_the_sides_of_a_comparison(folder):
    sides = [write_zip(folder / name, "1.txt", "2.txt", "3.txt") for name in ("old.zip", "new.zip")]
    with Window(*sides) as window:
        window.expect("view", "compare")
        window.activate("compare-view", "flame")
        window.activate("export-image-path", folder / "change.svg")
        assert "the mean of 3 runs" in (folder / "change.svg").read_text()


def test_standard_input_is_compared_with_an_archive(folder):
    (folder / "old.txt").write_text("main;work 50\n")
    runs = write_zip(folder / "new.zip", "1.txt", "2.txt", "3.txt")
    with open(folder / "old.txt") as old, Window("-", runs, stdin=old) as window:
        window.expect("view", "compare")
        assert "from 50 to 101" in window.state("compare-summary"), window.state("compare-summary")


tap.main()
