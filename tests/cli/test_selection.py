"""The options that choose threads, time, metric and frames."""

import tap
from cli import EXAMPLES, ask, browser, costs, naming, refusal, run, span, trace

PAGE = EXAMPLES / "firefox-page.json.gz"
TRACE = trace(
    naming("process", "Browser", pid=1),
    naming("process", "Renderer", pid=2),
    naming("thread", "Main", pid=1, tid=10),
    naming("thread", "Main", pid=2, tid=20),
    naming("thread", "Größe worker", pid=2, tid=21),
    span("input", 5000, 100, pid=1, tid=10),
    span("layout", 5000, 2000, pid=2, tid=20),
    span("decode", 6000, 500, pid=2, tid=21),
)


def names(*options, **more):
    return set(costs("-", *options, stdin=TRACE, **more))


def total_ms(text):
    return ask("top", "-", "--tid", 20, "--range", text, stdin=TRACE)["total"] / 1e6


def test_threads_and_processes():
    assert names() == {"input", "layout", "decode"}
    assert names("--tid", 10, "--tid", 21) == {"input", "decode"}
    assert names("--thread", "main") == {"input", "layout"}
    assert names("--pid", 2) == {"layout", "decode"}
    assert names("--process", "render", "--thread", "main") == {"layout"}
    assert names("--tid", 10, "--thread", "worker") == {"input", "decode"}


def test_a_name_is_utf8_in_any_locale():
    assert names("--thread", "GRÖ", env={"LC_ALL": "C"}) == {"decode"}


def test_a_choice_that_matches_nothing_lists_what_there_is():
    assert "21  Größe worker" in refusal("top", "-", "--tid", 10, "--tid", 2, stdin=TRACE)
    assert refusal("top", "-", "--process", "gpu", stdin=TRACE).count("2  Renderer") == 1
    assert "\n  time\n" in refusal("tree", "-", "--metric", "samples", stdin=TRACE)
    assert "chosen process" in refusal("top", "-", "--pid", 1, "--tid", 20, stdin=TRACE)


def test_a_long_list_is_cut():
    many = trace(*(span("a", 0, 1, tid=tid) for tid in range(1, 51)))
    assert refusal("top", "-", "--tid", 99, stdin=many).endswith("and 30 more\n")


def test_ranges_count_from_the_start():
    assert total_ms("100..350.5") == 250.5
    assert total_ms("1.5s..") == 500
    assert total_ms("..250us") == 0.25
    assert total_ms("-10..9e9") == 2000


def test_bad_ranges():
    for text in "", "100", "1..2..3", "a..b", "1,5..2", "20..10", "1..2h", "0..1e99":
        refusal("top", "absent", "--range", text)
    assert "no times" in refusal("top", "-", "--range", "0..1", stdin="main;work 1\n")


def test_an_empty_answer_says_why():
    assert "lasts 2.00 s" in run("top", "-", "--range", "5000..6000", stdin=TRACE).stderr
    assert "holds nothing" in run("top", "-", "--tid", 21, "--range", "..5", stdin=TRACE).stderr


def test_info_follows_the_selection():
    answer = ask("info", "-", "--pid", 2, "--range", "..1100", stdin=TRACE)
    totals = {thread["tid"]: thread["totals"]["time"] for thread in answer["threads"]}
    assert totals == {"20": 1100e6, "21": 100e6}
    assert answer["metrics"][0]["total"] == 1200e6


def test_info_prints_the_busiest_thread_first():
    rows = run("info", "-", stdin=TRACE).stdout.splitlines()[-3:]
    assert [row.split()[5] for row in rows] == ["20", "21", "10"]


def test_idle_samples_count_unless_hidden():
    assert 0 < ask("top", PAGE, "--hide-idle")["total"] < ask("top", PAGE)["total"]


def test_frames_change_stacks_but_not_the_total():
    total = ask("top", PAGE)["total"]
    for frames in "js", "native":
        rows = ask("top", PAGE, "--frames", frames, "--limit", 0)["functions"]
        assert any(row["name"] == "fitBars" for row in rows) == (frames == "js")
        assert sum(row["self"] for row in rows) == total


def test_other_options_replace_parts_of_the_windows_choice():
    def self_costs(*options):
        found = costs("-", "--as-window", "--metric", "samples", *options, stdin=browser())
        return {name: own for name, (own, _) in found.items() if own}, "engine0" in found

    assert self_costs() == ({"draw": 30}, False)
    assert self_costs("--frames", "all") == ({"draw": 30}, True)
    assert self_costs("--frames", "all", "--keep-idle") == ({"draw": 30, "wait": 20}, True)
    assert self_costs("--frames", "all", "--thread", "Socket") == ({"work": 50}, True)
    assert self_costs("--frames", "all", "--pid", 1) == ({"draw": 30, "work": 150}, True)


def test_labels_leave_the_windows_choice_as_it_is():
    for labels in ([], ["--labels", "firefox"]):
        assert ask("tree", PAGE, "--as-window", *labels) == ask("tree", PAGE, "--hide-idle", *labels)


def test_a_comparison_can_start_from_the_windows_choice(folder):
    (folder / "a.json").write_text(browser())
    (folder / "b.json").write_text(browser(n_draws=45, first_tid=11))

    def totals(*options):
        words = "diff", folder / "a.json", folder / "b.json", "--metric", "samples", "--as-window"
        total = ask(*words, *options)["total"]
        return total["before"], total["after"]

    assert totals() == (30, 45)
    assert totals("--keep-idle") == (50, 65)
    assert totals("--after-thread", "Timer") == (30, 50)


tap.main()
