"""What info, top and tree answer."""

import gzip

import tap
from cli import EXAMPLES, ask, costs, run, span, trace

STACKS = "main;parse;lex 50\nmain;parse 10\nmain;draw 30\nmain;draw;draw;lex 7\nmain 3\n"


def outline(*options):
    nodes = ask("tree", "-", *options, stdin=STACKS)["nodes"]
    return [(node["parent"], node["depth"], node["name"], node["total"]) for node in nodes]


def test_top_counts_recursion_once():
    expected = {"lex": (57, 57), "draw": (30, 37), "parse": (10, 60), "main": (3, 100)}
    assert costs("-", stdin=STACKS) == expected


def test_top_sorts_and_limits():
    answer = ask("top", "-", "--sort", "total", "--limit", 2, stdin=STACKS)
    assert [row["name"] for row in answer["functions"]] == ["main", "parse"]
    assert (answer["metric"], answer["unit"]) == ("weight", "none")
    assert (answer["total"], answer["function_count"]) == (100, 4)


def test_top_as_text():
    assert run("top", "-", "-n", 3, stdin=STACKS).stdout.splitlines() == [
        "Weight: 100",
        "",
        "Self         Total         Function  Origin",
        "  57  57.0%     57  57.0%  lex",
        "  30  30.0%     37  37.0%  draw",
        "  10  10.0%     60  60.0%  parse",
        "",
        "1 more function is not shown; --limit 0 lists all.",
    ]


def test_tree_lists_parents_first():
    assert outline() == [
        (None, 1, "main", 100),
        (0, 2, "parse", 60),
        (1, 3, "lex", 50),
        (0, 2, "draw", 37),
        (3, 3, "draw", 7),
        (4, 4, "lex", 7),
    ]


def test_tree_inverts():
    assert outline("--invert", "--depth", 2)[:4] == [
        (None, 1, "lex", 57),
        (0, 2, "parse", 50),
        (0, 2, "draw", 7),
        (None, 1, "draw", 30),
    ]


def test_tree_keeps_a_node_of_exactly_the_least_share():
    assert len(outline("--min-share", "7")) == 6
    assert len(outline("--min-share", "7.1%")) == 4


def test_tree_as_text():
    assert run("tree", "-", "--depth", 2, stdin=STACKS).stdout.splitlines()[2:] == [
        "Total          Self         Function",
        "  100  100.0%     3   3.0%  main",
        "   60   60.0%    10  10.0%    parse",
        "   37   37.0%    30  30.0%    draw",
    ]


def test_a_very_deep_stack():
    depth = 100_000
    stack = ";".join(f"f{level % 50}" for level in range(depth)) + " 1\n"
    assert costs("-", stdin=stack)["f0"] == (0, 1)
    assert ask("tree", "-", stdin=stack)["nodes"][-1]["depth"] == depth
    text = run("tree", "-", "--invert", stdin=stack).stdout
    assert text.endswith(f"[{depth}] f0\n")
    assert len(text) < 150 * depth


def test_info_without_times():
    answer = ask("info", "-", stdin=gzip.compress(STACKS.encode()))
    assert (answer["has_time"], answer["duration_ms"], answer["warnings"]) == (False, 0, [])
    assert answer["default_metric"] == "weight"
    assert [thread["totals"] for thread in answer["threads"]] == [{"weight": 100}]


def test_info_keeps_every_digit_of_the_clock():
    event = '[{"ph":"X","name":"a","pid":1,"tid":2,"ts":1700000000123456.789,"dur":5}]'
    assert '"clock_origin_ms":1700000000123.456789,' in run("info", "-", "--json", stdin=event).stdout


def test_a_cut_file_warns_in_both_places():
    text = trace(span("a", 0, 5), span("b", 5, 5), span("c", 10, 5))[:-20]
    (warning,) = ask("top", "-", stdin=text)["warnings"]
    assert f"warning: standard input: {warning}" in run("top", "-", stdin=text).stderr


def test_commands_agree_on_the_examples():
    for path in EXAMPLES / "firefox-page.json.gz", EXAMPLES / "firefox-gc.json.gz":
        info = ask("info", path)
        assert info["warnings"] == []
        for metric in info["metrics"][:3]:
            top = ask("top", path, "--metric", metric["id"], "--limit", 0)
            rows = ask("tree", path, "--metric", metric["id"], "--invert", "--depth", 1)["nodes"]
            assert top["total"] == metric["total"] > 0
            assert sum(row["self"] for row in top["functions"]) == top["total"]
            assert sum(row["total"] for row in rows) == top["total"]


def test_costs_come_with_their_number_of_samples():
    sample = "app 7 1.00000{}: {} cycles: \n\t1070 {} (/bin/app)\n\t1050 main (/bin/app)\n\n"
    text = sample.format(0, 5, "start") + sample.format(1, 5, "start") + sample.format(2, 900, "work")
    answer = ask("top", "-", stdin=text)
    assert (answer["total"], answer["samples"]) == (910, 3)
    assert [(row["name"], row["self"], row["samples"]) for row in answer["functions"]] == [
        ("work", 900, {"self": 1, "total": 1}), ("start", 10, {"self": 2, "total": 2}), ("main", 0, {"self": 0, "total": 3})]
    assert run("top", "-", stdin=text).stdout.startswith("cycles: 910 in 3 samples\n")
    assert "samples" not in ask("top", "-", "--metric", "samples", stdin=text)


tap.main()
