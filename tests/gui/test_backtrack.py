"""The Backtrack view under a real pointer and keyboard."""

import json
import re
import shutil
import zipfile

import tap
from harness import EXAMPLES, Window, wait_until
from profiles import write_folded
from sched_text import MUTEX, NAP, Recording

CLICK = EXAMPLES / "chromium-click.json.gz"


def write_trace(folder, events):
    names = [
        {"ph": "M", "tid": tid, "name": "thread_name", "args": {"name": name}}
        for tid, name in enumerate(["Main", "Worker"], 1)
    ]
    path = folder / "trace.json"
    path.write_text(json.dumps([{"pid": 1, "cat": "test", **event} for event in events + names]))
    return path


def span(tid, name, start_ms, length_ms):
    return {"ph": "X", "tid": tid, "name": name, "ts": start_ms * 1000, "dur": length_ms * 1000}


def write_rounds(folder):
    """Three times Main posts a job, which waits for `noise` on Worker: for 10, 30 and 20 ms."""
    events = []
    for number, noise_ms in enumerate([10, 30, 20]):
        start = 100 * number
        job = start + 10 + noise_ms
        flow = {"name": "task", "id": number + 1}
        events += [
            span(1, "post", start, 11),
            span(2, "<b>noise</b>", start + 10, noise_ms),
            span(2, "job", job, 6),
            {"ph": "s", "tid": 1, "ts": (start + 10) * 1000, **flow},
            {"ph": "f", "tid": 2, "ts": job * 1000 + 1, "bp": "e", **flow},
            {"ph": "i", "tid": 2, "name": "warm", "ts": (job - 1) * 1000},
            {"ph": "i", "tid": 2, "name": "done", "ts": (job + 5) * 1000},
        ]
    return write_trace(folder, events)


def expect(window, action, pattern):
    wait_until(lambda: re.search(pattern, window.state(action)), f"{action} to match {pattern}")


def test_it_opens_on_the_answer_and_finds_other_objectives(folder):
    with Window(CLICK, view="backtrack") as window:
        expect(window, "backtrack-answer", "seats-shown.* 297 ms after .click.*sendAnalytics")
        expect(window, "backtrack-advice", r"^Request “layout\.js” sooner.* up to 84\.\d ms\.$")
        window.key("o")
        window.type("long-t")
        window.key("Return")
        window.expect("backtrack-objective", "long-task")
        expect(window, "backtrack-answer", "112 ms after")


def test_keys_lead_along_the_path_to_a_blocker_and_its_flame_graph(folder):
    with Window(write_rounds(folder), view="backtrack") as window:
        window.activate("backtrack-objective", "done")
        for keys, pattern in [
            (["Down", "Down"], r"^Run · post · 10\.0 ms"),
            (["End"], r"^Run · job · 5\.00 ms from 20\.0 ms"),
            (["Left"], r"^Queue.* 10\.0 ms from 10\.0 ms"),
            (["Down"], r"^<b>noise</b> · unrelated · 10\.0 ms"),
        ]:
            window.key(*keys)
            expect(window, "backtrack-selection", pattern)
        window.key("v")
        window.expect("view", "flame")
        expect(window, "shown", r"^10\.0 ms")


def test_occurrences_sub_objectives_and_threads(folder):
    with Window(write_rounds(folder), view="backtrack") as window:
        window.activate("backtrack-objective", "done")
        expect(window, "backtrack-answer", r"unknown origin and took at least 25\.0 ms")
        window.key("bracketright")
        expect(window, "backtrack-answer", r"45\.0 ms.*unrelated.*30\.0 ms")
        window.activate("backtrack-toggle-need", "warm")
        expect(window, "backtrack-answer", r"45\.0 ms, with 30\.0 ms in queues\.$")
        window.activate("backtrack-toggle-need", "warm")
        expect(window, "backtrack-answer", "unrelated")
        window.key("t")
        window.expect("backtrack-threads", False)
        window.key("bracketright")
        expect(window, "backtrack-answer", r"35\.0 ms")
        assert window.state("backtrack-threads") is False


def test_a_blocker_of_all_occurrences_leads_to_its_longest_delay(folder):
    with Window(write_rounds(folder), view="backtrack") as window:
        window.activate("backtrack-objective", "done")
        window.click(window.find("Blockers", row=0))
        expect(window, "backtrack-selection", r"noise</b> · unrelated · 30\.0 ms")
        window.key("b")
        window.expect("backtrack-objective", "Chosen point")


def test_the_advice_is_the_largest_saving_among_the_counted_kinds(folder):
    with Window(write_rounds(folder), view="backtrack") as window:
        window.activate("backtrack-objective", "done")
        window.key("bracketright")
        expect(window, "backtrack-advice", r"^For the known part of the path: Postpone “<b>noise</b>”.* up to 30\.0 ms\.$")
        window.activate("backtrack-toggle-need", "warm")
        expect(window, "backtrack-advice", r": Make “<b>noise</b>” faster, since .* 30\.0 ms\.$")

        window.activate("backtrack-section", "kinds")
        window.click(window.find("Kinds", row=1))
        window.key("space")
        window.expect("backtrack-without", "queue")
        expect(window, "backtrack-advice", r": Make “post” faster\. That saves up to 10\.0 ms\.$")
        window.expect("backtrack-summary", "Without Queue: at least 15.0 ms.")

        window.activate("backtrack-budget", "total=1000")
        expect(window, "backtrack-over-budget", "origin is unknown")


def test_a_scheduler_trace_opens_on_the_end_of_its_command(folder):
    recording = Recording()
    recording.arrive(1, 0)
    recording.fork(1, 2, 2, pid=1)
    recording.sleep(2, 5, 70, stack=NAP)
    recording.sleep(1, 10, 75, waker=2, stack=MUTEX)
    recording.exit(1, 80)
    recording.exit(2, 95)
    (folder / "perf.txt").write_text(recording.text())

    with Window(folder / "perf.txt", view="backtrack") as window:
        window.expect("backtrack-objective", "end:t1")
        expect(window, "backtrack-advice", "^Shorten “rest”, in which t2 held the lock that “append” waited for")


def test_the_advice_names_the_heaviest_function_of_a_task(folder):
    events = [span(1, "scheduler", 0, 10), span(1, "render", 1, 7), {"ph": "i", "tid": 1, "name": "done", "ts": 9000}]
    with Window(write_trace(folder, events), view="backtrack") as window:
        expect(window, "backtrack-advice", r"Make “scheduler” faster, starting with “render”\. .* 9\.00 ms\.$")


def test_small_blockers_fold_into_one_row(folder):
    flow = {"name": "task", "id": 1}
    events = [
        span(1, "post", 0, 11),
        span(2, "large", 10, 186),
        span(2, "small", 196, 1),
        span(2, "smaller", 197, 0.5),
        span(2, "job", 198, 3),
        {"ph": "s", "tid": 1, "ts": 10_000, **flow},
        {"ph": "f", "tid": 2, "ts": 198_001, "bp": "e", **flow},
        {"ph": "i", "tid": 2, "name": "done", "ts": 200_000},
    ]
    with Window(write_trace(folder, events), view="backtrack") as window:
        window.activate("backtrack-objective", "done")
        window.click(window.find("Blockers", row=1))
        assert window.locate("Blockers", "row", 2) is None
        window.key("Right", "Down")
        expect(window, "backtrack-selection", r"^small · unrelated · 1\.00 ms")


def test_the_lanes_take_their_height_and_the_query_is_not_shown(folder):
    lanes = "Critical path, with a lane for each thread"
    with Window(write_rounds(folder), view="backtrack") as window:
        window.activate("backtrack-objective", "done")
        opened = window.find(lanes).height, window.find("Blockers", row=0).y
        window.key("t")
        closed = window.find(lanes).height, window.find("Blockers", row=0).y

        assert opened[1] - closed[1] == opened[0] - closed[0] > 0, (opened, closed)
        assert not window.locate("Timeline") and not window.locate("Invert")
        window.key("ctrl+f")
        window.type("warm")
        window.key("Return")
        window.expect("backtrack-objective", "warm")

        window.activate("view", "flame")
        assert window.find("Timeline") and window.find("Invert")


def test_budgets_over_several_recordings(folder):
    archive = folder / "runs.zip"
    with zipfile.ZipFile(archive, "w") as members:
        members.write(CLICK, "1.json.gz")
        members.write(write_rounds(folder), "other.json")
    copy = shutil.copy(CLICK, folder / "copy.json.gz")

    with Window(CLICK, view="backtrack") as window:
        window.activate("backtrack-section", "kinds")
        window.click(window.find("Budget"))
        window.type("total=250")
        expect(window, "backtrack-over-budget", r"total is 29\d\.\d+ ms at percentile 50, and the limit is 250")
        window.activate("backtrack-without", "network")
        window.expect("backtrack-over-budget", "")
        expect(window, "backtrack-summary", r"^Without Network: 21\d ms\. The budgets are met at percentile 50\.$")
        window.type("x")
        expect(window, "backtrack-summary", r"ms\.$")

        for path in CLICK, copy, copy, archive, folder / "absent.json":
            window.activate("backtrack-add-path", path)
        expect(window, "backtrack-summary", r"3 paths in 4 recordings: median 21\d ms, 95th percentile 21\d ms")
        window.activate("backtrack-remove-recordings")
        expect(window, "backtrack-summary", r"^Without Network: 21\d ms\.$")


def test_backtrack_from_a_box_of_the_chart_without_any_objective(folder):
    with Window(write_trace(folder, [span(1, "only", 0, 8)]), view="backtrack") as window:
        assert window.state("backtrack-answer") == ""
        window.activate("view", "chart")
        window.key("Down", "Down", "b")
        window.expect("view", "backtrack")
        expect(window, "backtrack-answer", r"Chosen point.* 8\.00 ms running")


def test_a_file_without_causes_has_no_backtrack(folder):
    with Window(write_folded(folder), view="backtrack") as window:
        assert window.state("view") == "flame"


tap.main()
