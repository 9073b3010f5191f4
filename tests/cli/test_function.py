"""The function command."""

from pathlib import Path

import tap
from cli import ask, refusal, run, span, trace

GO = Path(__file__).parents[2] / "data/examples/go-wordcount.pprof"


def describe(*words, **options):
    (function,) = ask("function", *words, **options)["functions"]
    return function


def lines(*words):
    rows = describe(GO, *words, "--metric", "samples")["lines"]
    return {row["line"]: (row["self"], row["total"]) for row in rows}


def test_callers_and_callees_count_each_stack_once():
    text = "a;f;g 1\nb;f;f;f;g 2\nb;f 4\nb 8\n"
    function = describe("-", "f", stdin=text)
    assert (function["self"], function["total"], function["calls"]) == (4, 7, None)
    assert {row["name"]: row["total"] for row in function["callers"]} == {"b": 6, "f": 2, "a": 1}
    assert {row["name"]: row["total"] for row in function["callees"]} == {"g": 3, "f": 2}
    assert "Caller" in run("function", "-", "f", stdin=text).stdout


def test_calls_follow_the_query():
    text = trace(span("task", 0, 10), span("f", 1, 2), span("f", 5, 2), span("f", 20, 2))
    for options, calls in [
        ([], 3),
        (["--range", "6..30"], 2),
        (["--drop", "task"], 1),
        (["--within-markers", "task"], 2),
    ]:
        assert describe("-", "f", *options, stdin=text)["calls"] == calls, options


def test_lines_of_inlined_and_folded_calls():
    assert lines("main.distinct") == {24: (0, 5), 25: (0, 306)}
    assert lines("slices.Index[go.shape.[]string,go.shape.string]") == {97: (25, 29), 98: (97, 277)}
    assert lines("main.distinct", "--only", "main.go") == {24: (5, 5), 25: (306, 306)}


def test_a_wrong_name_is_explained():
    assert "\n  main.distinct" in refusal("function", GO, "words.distinct")
    assert "no cost" in refusal("function", GO, "main.distinct", "--drop", "main.distinct")
    assert "name is missing" in refusal("function", GO)


tap.main()
