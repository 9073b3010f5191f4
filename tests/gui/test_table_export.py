"""Export Table."""

import csv
import json

import tap
from cli import run
from harness import EXAMPLES, Window
from locales import german
from profiles import write_folded


def export(window, path):
    window.activate("export-table-path", path)
    return path.read_bytes().decode()


def list_names(text):
    return [row["name"] for row in csv.DictReader(text.splitlines())]


def test_a_tree_has_the_open_rows_in_their_order(folder):
    profile = folder / "stacks.txt"
    profile.write_text("main;parse 30\nmain;draw;blend 10\n=idle 1\n")
    with Window(profile, view="tree") as window:
        assert list_names(export(window, folder / "a.csv")) == ["main", "parse", "draw", "'=idle"]
        rows = json.loads(export(window, folder / "a.json"))["rows"]
        assert [(row["parent"], row["total"]) for row in rows] == [(None, 40), (0, 30), (0, 10), (None, 1)]
        assert "| 30 | 73.2% | 30 | 73.2% | \u00a0\u00a0parse |" in export(window, folder / "a.md")
        assert "<td>=idle</td>" in export(window, folder / "a.html")
        assert export(window, folder / "a.txt").split()[:3] == ["Total", "Self", "Function"]

        window.click(window.find("Function"))
        assert list_names(export(window, folder / "a.csv")) == ["'=idle", "main", "draw", "parse"]


def test_csv_is_that_of_the_command_line_in_any_locale(folder):
    profile = EXAMPLES / "firefox-page.json.gz"
    with Window(profile, view="markers", env=german()) as window:
        for section, words in (("summary", ["markers", "--summary"]), ("jank", ["jank"]), ("list", ["markers"])):
            window.activate("markers-section", section)
            expected = run(*words, profile, "--as-window", "--format", "csv").stdout
            assert export(window, folder / "table.csv") == expected, section


def test_the_table_that_was_used_last_is_taken(folder):
    with Window(EXAMPLES / "chromium-click.json.gz", view="backtrack") as window:
        for table, header in (("Blockers", "parent,depth,name,thread,"), ("Objectives", "parent,depth,name,kind,")):
            window.click(window.find(table, row=0))
            assert export(window, folder / "table.csv").startswith(header)


def test_the_context_menu_asks_for_a_name(folder):
    with Window(write_folded(folder), view="functions") as window:
        window.click(window.find("Functions", row=0))
        window.key("Menu", "Up", "Return")
        window.choose_file("Export Table", folder / "chosen")  # the suggested suffix stays
        assert "main" in list_names((folder / "chosen.csv").read_text())


def test_nothing_is_written_without_a_table_or_a_format_or_over_an_input(folder):
    profile = folder / "stacks.txt"
    profile.write_text("main 1\n")
    for view, name in (("flame", "a.csv"), ("tree", "a.xls"), ("tree", profile.name)):
        with Window(profile, view=view) as window:
            window.activate("export-table-path", folder / name)
        assert [path.read_text() for path in folder.glob("*.*")] == ["main 1\n"]


tap.main()
