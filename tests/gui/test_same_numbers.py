"""Every view shows the numbers that the command line gives, for opened, edited and compared profiles.

Tables are exported and compared with a command's JSON, unrounded. Drawn views are exported as images
and compared with those of `render`, by all that they say and where they say it.
"""

import csv
import json
from collections import Counter
from xml.etree import ElementTree

import tap
from cli import FIXTURES, ask, browser, run
from harness import EXAMPLES, Window

GC = EXAMPLES / "firefox-gc.json.gz"
PAGE = EXAMPLES / "firefox-page.json.gz"
CLICK = EXAMPLES / "chromium-click.json.gz"


def list_paths(rows):
    """Return each row of a list or a tree with the names of those above it."""
    paths = []
    for row in rows:
        paths.append(() if row.get("parent") is None else (*paths[row["parent"]], rows[row["parent"]]["name"]))
    return list(zip(paths, rows))


def flatten(row):
    """Return the row with a column for each member of a nested object."""
    flat = {}
    for key, value in row.items():
        flat |= {f"{key}.{name}": part for name, part in value.items()} if isinstance(value, dict) else {key: value}
    return flat


def list_columns(rows):
    """The window leaves a nested list empty while its row is closed."""
    return {key for row in rows for key, value in row.items() if value != []}


def assert_same_rows(shown, printed):
    """The window has only the rows that are open, and each side has a few columns of its own."""
    assert shown and printed, "there is nothing to compare"
    shown, printed = list(map(flatten, shown)), list(map(flatten, printed))
    columns = sorted(list_columns(shown) & list_columns(printed) - {"parent"})
    assert any(isinstance(shown[0].get(key), (int, float)) for key in set(columns) - {"depth", "line", "column"})
    open_paths = {path for path, _ in list_paths(shown)}

    def count(rows):
        return Counter(
            json.dumps([path, *(row.get(key) for key in columns)])
            for path, row in list_paths(rows)
            if path in open_paths
        )

    ours, theirs = count(shown), count(printed)
    assert ours == theirs, (columns, list(ours - theirs)[:3], list(theirs - ours)[:3])


class Pair:
    """A window, and the words that make a command look at the same thing."""

    def __init__(self, window, folder, *words):
        self.window, self.folder, self.words = window, folder, words

    def export(self, action, name):
        path = self.folder / name
        path.unlink(missing_ok=True)
        self.window.activate(action, path)
        return path.read_text()

    def get_rows(self):
        return json.loads(self.export("export-table-path", "table.json"))["rows"]

    def check_table(self, member, command, *options):
        assert_same_rows(self.get_rows(), ask(command, *self.words, *options)[member])

    def check_image(self, view, *options):
        def list_texts(image):
            """All but the title, which names the file."""
            return [(text.attrib, text.text) for text in image.iter("{http://www.w3.org/2000/svg}text")][1:]

        shown = ElementTree.fromstring(self.export("export-image-path", "image.svg"))
        width = shown.get("width").removesuffix("px")
        options = "--view", view, "--width", width, "--format", "svg", "-o", "-", *options
        drawn = ElementTree.fromstring(run("render", *self.words, *options).stdout)
        ours, theirs = list_texts(shown), list_texts(drawn)
        assert ours and ours == theirs, (view, next((a, b) for a, b in zip([*ours, 0], [*theirs, 1]) if a != b))

    def check_calls(self, *direction):
        self.window.activate("view", "flame")
        self.check_image("flame", *direction)
        self.window.activate("view", "tree")
        self.check_table("nodes", "tree", *direction)
        self.window.activate("view", "functions")
        self.check_table("functions", "top", "--limit", 0)

    def check_chart(self):
        self.window.activate("view", "chart")
        self.check_image("chart")

    def check_markers(self):
        self.window.activate("view", "markers")
        for section, member, *words in (
            ("list", "markers", "markers"),
            ("summary", "summary", "markers", "--summary"),
            ("network", "requests", "markers", "--network"),
            ("jank", "jank", "jank"),
        ):
            self.window.activate("markers-section", section)
            self.check_table(member, *words)

    def check_memory(self):
        self.window.activate("view", "allocations")
        for part, member, *words in (
            ("tree", "nodes", "allocations"),
            ("classes", "classes", "allocations", "--by-class"),
            ("flame", "collections", "gc"),
        ):
            self.window.activate("allocations-view", part)
            self.check_table(member, *words)
        self.check_image("allocations", "--invert")

        # The command lists only the largest causes.
        self.window.activate("allocations-view", "causes")
        causes = ask("gc", *self.words)["causes"]
        assert_same_rows(self.get_rows()[: len(causes)], causes)

    def check_backtrack(self, objective):
        self.window.activate("view", "backtrack")
        self.window.activate("backtrack-objective", objective)
        self.check_image("backtrack", "--objective", objective)
        self.window.click(self.window.find("Objectives", row=0))
        self.check_table("objectives", "objectives")
        self.window.activate("backtrack-objective", objective)
        self.window.activate("backtrack-section", "segments")
        self.window.click(self.window.find("Segments", row=0))
        self.check_table("segments", "backtrack", "--objective", objective)

    def check_changes(self, rows, *options):
        def read(text):
            return sorted(list(row.items()) for row in csv.DictReader(text.splitlines()) if row["kind"] == rows)

        self.window.activate("compare-rows", rows)
        ours = read(self.export("export-table-path", "table.csv"))
        theirs = read(run("diff", *self.words, *options, "--format", "csv").stdout)
        assert ours and ours == theirs, (ours[:2], theirs[:2])


def write_browser(path, **facts):
    path.write_text(browser(**facts))
    return path


def test_the_first_choices_and_changes_to_them(folder):
    profile = write_browser(folder / "browser.json")
    with Window(profile) as window:
        Pair(window, folder, profile, "--as-window").check_calls()

        window.activate("frames", "all")
        window.activate("hide-idle")
        window.activate("select-range", (10.0, 40.0))
        window.activate("invert")
        options = "--as-window", "--frames", "all", "--keep-idle", "--range", "10..40"
        Pair(window, folder, profile, *options).check_calls("--invert")


def test_opened_profiles(folder):
    with Window(PAGE) as window:
        pair = Pair(window, folder, PAGE, "--as-window")
        pair.check_calls()
        pair.check_chart()
        pair.check_markers()

        window.activate("open-path", GC)
        Pair(window, folder, GC, "--as-window").check_memory()

        window.activate("open-path", CLICK)
        Pair(window, folder, CLICK).check_backtrack("seats-shown")


def test_a_profile_that_is_labelled_and_cut_down(folder):
    def edit(window, profile, start_ms, end_ms):
        window.activate("open-path", profile)
        window.activate("select-range", (start_ms, end_ms))
        window.activate("apply-labels", "firefox")
        window.activate("keep-shown")
        options = "--as-window", "--range", f"{start_ms}..{end_ms}", "--labels", "firefox"
        run("convert", profile, *options, "-o", folder / "edited.json")
        return Pair(window, folder, folder / "edited.json")

    with Window() as window:
        pair = edit(window, PAGE, 50.0, 1000.0)
        pair.check_calls()
        pair.check_chart()
        pair.check_markers()
        edit(window, GC, 200.0, 900.0).check_memory()


def test_a_profile_that_is_joined_and_stripped(folder):
    probe, perf = FIXTURES / "join-probe.json", FIXTURES / "join-perf.json.gz"
    with Window(probe) as window:
        window.activate("join", perf)
        Pair(window, folder, probe, "--join", perf, "--as-window").check_calls()

        window.activate("open-path", CLICK)
        window.activate("strip")
        run("convert", CLICK, "--strip-urls", "--strip-paths", "-o", folder / "edited.json")
        Pair(window, folder, folder / "edited.json", "--as-window").check_calls()
        Pair(window, folder, folder / "edited.json").check_backtrack("seats-shown")


def test_two_compared_profiles(folder):
    with Window(GC, PAGE) as window:
        pair = Pair(window, folder, GC, PAGE, "--as-window")
        pair.check_changes("function")
        pair.check_changes("category", "--by", "category")
        window.activate("compare-normalize")
        pair.check_changes("function", "--normalize")
        window.activate("compare-view", "flame")
        pair.check_image("compare", "--normalize", "--measure", "self")

        window.activate("side", "b")
        Pair(window, folder, PAGE, "--as-window").check_calls()


def test_compared_runs(folder):
    before = [write_browser(folder / f"old{n}.json", n_draws=n, first_tid=n) for n in (30, 31, 33)]
    after = [write_browser(folder / f"new{n}.json", n_draws=n, first_tid=n) for n in (44, 45, 48)]
    with Window(*before, *after) as window:
        pair = Pair(window, folder, "--before", *before, "--after", *after, "--as-window")
        pair.check_changes("function")
        window.activate("compare-frames", "all")
        pair.check_changes("function", "--frames", "all")


tap.main()
