"""Every table in every format, and CSV that says what JSON says."""

import csv
import io
import json
import math
import re
import tempfile
from html.parser import HTMLParser
from pathlib import Path

import heap
import tap
from cli import EXAMPLES, FIXTURES, ask, refusal, run, span, trace
from locales import german

PAGE, GC, CLICK = (EXAMPLES / f"{name}.json.gz" for name in ("firefox-page", "firefox-gc", "chromium-click"))
GO = EXAMPLES / "go-wordcount.pprof"
SCRATCH = tempfile.TemporaryDirectory()
FIRST, SECOND, THIRD = heap.write_series(Path(SCRATCH.name))
PATH = ["backtrack", CLICK, "--objective", "seats-shown", "--without", "network"]


def member(*keys):
    def find(document):
        for key in keys:
            document = document[key]
        return document

    return find


def flatten(key, children):
    """For rows that hold their children, where CSV has `parent` and `depth`."""

    def find(document):
        rows = []
        for row in document[key]:
            parent = len(rows)
            rows.append({**row, "parent": None, "depth": 1})
            rows += [{**child, "parent": parent, "depth": 2} for child in row[children]]
        return rows

    return find


def parts(key):
    return lambda document: [{**row, "parent": i} for i, owner in enumerate(document["functions"]) for row in owner[key]]


def triggers(document):
    def name(gc):
        return gc["window"]["top"][0]["name"] if gc["allocation_triggered"] and gc["window"]["top"] else None

    return [{**gc, "trigger": name(gc)} for gc in document["collections"]]


def kinds(document):
    own = {**document["by_kind_ms"], "total": document["total_ms"], "counted": document["counted_ms"]}
    summary = document["summary"]
    return [
        {"kind": kind, "path_ms": time, "median_ms": summary["median_ms"][kind], "p95_ms": summary["p95_ms"][kind]}
        for kind, time in own.items()
        if time > 0
    ]


def changes(document):
    def row(kind, change, **more):
        return {"kind": kind, "name": "", "file": "", "library": "", "unit": document["unit"], **change, **more}

    rows = [
        row("function", f["self"], **{key: f[key] for key in ("name", "file", "library")})
        | {f"total_{key}": f["total"][key] for key in ("before", "after", "change")}
        for f in document["functions"]
    ]
    return [*rows, *(row("library", group) for group in document["groups"]), row("total", document["total"])]


# A command, its --table, and where its JSON has the same rows.
TABLES = [
    (["info", PAGE], None, member("threads")),
    (["info", GC], "metrics", member("metrics")),
    (["top", PAGE, "--limit", 0], None, member("functions")),
    (["tree", GO], None, member("nodes")),
    (["tree", CLICK, "--invert", "--depth", 3, "--min-share", 1], None, member("nodes")),
    (["function", GO, "main.main"], None, member("functions")),
    *((["function", GO, "main.main"], key, parts(key)) for key in ("callers", "callees", "lines")),
    (["symbols", FIXTURES / "join-perf.json.gz"], None, member("libraries")),
    (["allocations", GC], None, member("nodes")),
    (["allocations", GC, "--by-class"], None, flatten("classes", "functions")),
    (["gc", GC], None, triggers),
    (["gc", GC], "causes", member("causes")),
    (["heap", FIRST], None, member("classes")),
    (["heap", SECOND, "--base", FIRST], None, member("classes")),
    (["heap", THIRD, "--base", FIRST, "--base", SECOND], None, member("classes")),
    (["heap", FIRST, "--duplicates"], None, member("strings")),
    (["heap", FIRST, "--retainers", "State"], None, flatten("paths", "steps")),
    (["markers", PAGE], None, member("markers")),
    (["markers", PAGE, "--summary"], None, member("summary")),
    (["markers", CLICK, "--network"], None, member("requests")),
    (["jank", PAGE], None, member("jank")),
    (["objectives", CLICK], None, flatten("objectives", "occurrences")),
    (PATH, None, member("segments")),
    (PATH, "blockers", member("summary", "blockers")),
    (PATH, "kinds", kinds),
    ([*PATH, "--sub-objective", "interaction:click"], "sub_objectives", member("sub_objectives")),
    (["diff", GO, GO, "--by", "library", "--limit", 0], None, changes),
]


def read_csv(words, table=None, **options):
    text = run(*words, *(["--table", table] if table else ["--format", "csv"]), **options).stdout
    return list(csv.DictReader(io.StringIO(text), strict=True))


def is_same(cell, value):
    if isinstance(value, str):
        return cell == ("'" + value if value.lstrip(" ")[:1] in list("=+-@") else value)
    if value is None or cell == "":
        return value is None and cell == ""
    if isinstance(value, (bool, list, dict)):
        return json.loads(cell) == value
    return math.isclose(float(cell), value, rel_tol=1e-14)


def list_members(row, prefix=""):
    """The headers that CSV must have for a row of JSON: all but lists of rows and codes of notes."""
    for key, value in row.items():
        if isinstance(value, dict) and key in ("samples", "window", "work_ms"):
            yield from list_members(value, f"{key}.")
        elif not isinstance(value, (list, dict)) and key != "note_diagnostic":
            yield prefix + key


def test_csv_holds_what_json_holds():
    for words, table, find in TABLES:
        rows, expected = read_csv(words, table), find(ask(*words))
        assert len(rows) == len(expected) > 0, (words, table, len(rows), len(expected))
        for row, members in zip(rows, expected):
            assert set(list_members(members)) <= set(row), (words, table)
            for header, cell in row.items():
                *outer, key = header.split(".")
                value = member(*outer)(members).get(key)
                assert is_same(cell, value), (words, table, header, cell, value)


def test_every_table_is_tried():
    commands = {line.split()[0] for line in run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0].splitlines()}
    for command in commands - {"convert", "render"}:
        choice = re.search(r"--table (\S+)", run(command, "--help").stdout)
        tried = {table for words, table, _ in TABLES if words[0] == command}
        assert tried == {None, *(choice[1].split("|")[1:] if choice else [])}, command


class Cells(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.texts, self.is_inside = [], False
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.is_inside = tag in ("td", "th")

    def handle_data(self, data):
        self.texts += data.split() if self.is_inside else []


def read_markdown_cells(text):
    rows = [line for line in text.splitlines() if line.startswith("| ")]
    plain = re.sub(r"\\(.)|\|", lambda found: found[1] or " ", "\n".join(rows))
    return plain.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").split()


def test_markdown_and_html_have_the_cells_of_the_text():
    for words in (words for words, table, _ in TABLES if table is None):
        cells = Cells(run(*words, "--format", "html").stdout).texts
        assert cells and cells == read_markdown_cells(run(*words, "--format", "markdown").stdout), words
        text = iter(run(*words).stdout.split())
        assert all(cell in text for cell in cells), words


def test_a_small_table_in_full():
    spans = trace(span("outer", 0, 4), span("inner", 1, 1))
    assert run("tree", "-", "--format", "csv", stdin=spans).stdout.split("\r\n") == [
        "parent,depth,name,file,line,column,library,category,self,total",
        ',1,"outer","",,,"","test",3000000,4000000',
        '0,2,"inner","",,,"","test",1000000,1000000',
        "",
    ]
    assert run("tree", "-", "--format", "markdown", stdin=spans).stdout.splitlines()[-4:] == [
        "| Total |  | Self |  | Function |",
        "|--:|--:|--:|--:|---|",
        "| 4.00 ms | 100.0% | 3.00 ms | 75.0% | outer |",
        "| 1.00 ms | 25.0% | 1.00 ms | 25.0% | \u00a0\u00a0inner |",
    ]


def test_a_table_without_rows_keeps_its_headers():
    for command in ("jank", "markers", "gc", "objectives"):
        assert re.fullmatch(r"[\w.,]+\r\n", run(command, GO, "--format", "csv").stdout), command


def test_only_text_follows_the_locale():
    for words in (["gc", GC], ["jank", PAGE], PATH):
        for form in ("csv", "markdown", "html"):
            assert run(*words, "--format", form, env=german()).stdout == run(*words, "--format", form).stdout


def test_options_that_disagree_are_refused():
    assert run("top", GO, "--format", "json").stdout == run("top", GO, "--json").stdout
    assert "different formats" in refusal("top", GO, "--json", "--format", "csv")
    assert "text|markdown|csv|html|json" in refusal("top", GO, "--format", "xml")
    assert "threads|metrics" in refusal("info", GO, "--table", "functions")
    assert "is for CSV" in refusal("info", GO, "--table", "metrics", "--json")


tap.main()
