"""Nothing in a profile, or in its file's name, can command a terminal."""

import csv
import os
import pty
from xml.etree import ElementTree

import hostile
import tap
from cli import ask, run, span
from cli import trace as write_events

PICTURE = ["--format", "svg", "-o", "-"]


def list_commands():
    section = run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return {line.split()[0] for line in section.splitlines()}


def check(*words, status=0):
    done = run(*words, status=status)
    text = (done.stdout.replace("\r\n", "\n") if "csv" in words else done.stdout) + done.stderr
    found = hostile.RAW.search(text)
    assert not found, f"{words}: {text[max(0, found.start() - 60):found.end() + 20]!r}"
    assert "\\r\n" not in text, f"{words}: a name broke a line"
    return text


def test_every_command_prints_names_as_text(folder):
    trace, firefox = hostile.write_trace(folder), hostile.write_allocations(folder)
    objective = ["--objective", ask("objectives", trace)["objectives"][0]["name"]]
    heap = hostile.write_heap(folder)
    calls = [
        *([name, file] for name in ("info", "top", "tree", "markers") for file in (trace, firefox)),
        ["top", hostile.write_long_names(folder)],
        ["function", firefox, ask("top", firefox)["functions"][0]["name"]],
        ["markers", trace, "--summary"],
        ["markers", trace, "--network"],
        ["jank", trace],
        ["symbols", firefox],
        ["allocations", firefox],
        ["allocations", firefox, "--by-class"],
        ["gc", firefox],
        *(["heap", heap, *words] for words in ([], ["--detached"], ["--duplicates"], ["--base", heap])),
        *(["heap", heap, "--retainers", hostile.taint(name)] for name in ("State", "User")),
        ["objectives", trace],
        ["backtrack", trace, *objective],
        ["diff", trace, firefox, "--by", "category"],
        ["diff", trace, trace, *objective],
    ]
    for words in calls:
        check(*words)
        check(*words, "--json")
        check(*words, "--format", "csv")
        for form in ("markdown", "html"):
            check(*words, "--format", form)
            assert "<b>" not in run(*words, "--format", form).stdout

    files = [
        ["render", firefox, *PICTURE],
        ["render", trace, "--view", "chart", *PICTURE],
        ["convert", trace, "--out-dir", folder / "out"],
    ]
    for words in files:
        check(*words)

    assert {words[0] for words in calls + files} == list_commands()
    assert hostile.MARKUP + r"\x1b[2J" in check("top", firefox)


def test_reports_and_images_hold_names_as_text(folder):
    v8 = hostile.write_long_names(folder)
    for form in ("markdown", "html"):
        assert "<b>" not in check("diff", v8, v8, "--format", form)

    ElementTree.fromstring(check("render", v8, *PICTURE))
    check("render", v8, "--title", hostile.taint("title"), "-o", folder / "flame.pdf")


def test_no_cell_is_a_formula_and_no_name_is_markdown():
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", '=a","b']
    spans = write_events(*(span(name, i, 1) for i, name in enumerate([*formulas, "a|b [c](d) `e` *f* http://g"])))
    for words in (["top"], ["tree"], ["markers"], ["markers", "--summary"]):
        rows = csv.DictReader(run(*words, "-", "--format", "csv", stdin=spans).stdout.splitlines())
        assert {row["name"] for row in rows} >= {"'" + name for name in formulas}, words
        text = run(*words, "-", "--format", "markdown", stdin=spans).stdout
        assert r"a\|b \[c\](d) \`e\` \*f\* http\://g" in text, words


def test_a_regression_is_reported_on_one_line(folder):
    for name, duration_ms in (("a", 1), ("b", 9)):
        (folder / name).write_text(write_events(span("f\n  ::error::forged", 0, duration_ms)))
    runs = "--before", *[folder / "a"] * 3, "--after", *[folder / "b"] * 3
    lines = run("diff", *runs, "--fail-on-regression=1", status=1).stderr.splitlines()
    assert any("forged" in line for line in lines) and all(line.startswith("backdraft-cli: ") for line in lines), lines


def test_a_converted_file_does_not_go_to_a_terminal(folder):
    ends = pty.openpty()
    words = ["convert", hostile.write_long_names(folder), "--to", "folded", "-o", "-"]
    assert "terminal" in run(*words, stdout=ends[1], status=2).stderr
    assert "terminal" in run("render", words[1], "--format", "pdf", "-o", "-", stdout=ends[1], status=2).stderr
    assert hostile.MARKUP.replace(";", ":") in run(*words).stdout
    for end in ends:
        os.close(end)


def test_refusals_quote_names_as_text(folder):
    trace = hostile.write_trace(folder)
    assert hostile.MARKUP in check("top", trace, "--thread", "absent", status=2)
    check("backtrack", trace, "--objective", "absent", status=2)
    check("function", trace, hostile.taint("absent"), status=2)
    check("top", trace, "--sort", hostile.taint("absent"), status=2)
    assert "\n  " in check("diff", trace, trace, "--thread", "absent", status=2)

    trace.write_text('{"traceEvents": [' + hostile.CONTROLS)
    check("info", trace, status=3)


tap.main()
