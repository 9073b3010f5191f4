"""What objectives and backtrack answer, on a recorded page and on small traces."""

import tempfile
from pathlib import Path

import tap
from cli import EXAMPLES, FIXTURES, ask, refusal, run, span, trace

CLICK = EXAMPLES / "chromium-click.json.gz"
CLICK_WITHOUT_FLOWS = FIXTURES / "chromium-click-devtools.json.gz"


def event(name, start_ms, duration_ms=None, category="devtools.timeline", frame=None, **data):
    args = {"beginData" if name == "ParseHTML" else "data": {"frame": "F", **data}}
    if frame:
        args["frame"] = frame
    kind = {"ph": "I"} if duration_ms is None else {}
    return {**span(name, start_ms, duration_ms or 0), **kind, "cat": category, "args": args}


def task(start_ms, duration_ms, function=None):
    call = [event("FunctionCall", start_ms, duration_ms, functionName=function)] if function else []
    return [event("RunTask", start_ms, duration_ms), *call]


def mark(name, time_ms):
    return event(name, time_ms, category="blink.user_timing")


def click(time_ms, delay_ms, duration_ms=1, **data):
    times = {"timeStamp": 0, "processingStart": delay_ms}
    timing = event("EventTiming", time_ms, type="click", **times, **data)
    begin = {**timing, "ph": "b", "id": time_ms}
    return [begin, {**begin, "ph": "e", "ts": (time_ms + duration_ms) * 1000, "args": {}}]


def flow(phase, key, time_ms, tid):
    return {**span("job", time_ms, 0, tid=tid), "ph": phase, "id": key, "bp": "e"}


def one_round(start, blocked):
    """A click, 1 ms of queue and 2 of run, a timer of 10, a blocker, and 3 more of run."""
    fire = start + 13 + blocked
    return [
        *click(start, 1),
        *task(start + 1, 3, "onClick"),
        event("TimerInstall", start + 3, timerId=start, timeout=10),
        *task(start + 8, 5 + blocked, "poll"),
        event("TimerFire", start + 8, 5 + blocked, timerId=-1),
        mark("polled", start + 9),
        *task(fire, 4, "show"),
        event("TimerFire", fire, 4, timerId=start),
        mark("shown", fire + 3),
    ]


ROUNDS = trace(*one_round(0, 5), *one_round(100, 40), *one_round(200, 20))


def shown(*options, **settings):
    return ask("backtrack", "-", "--objective", "shown", *options, stdin=ROUNDS, **settings)


def steps(answer):
    return [(s["kind"], s["name"], s["end_ms"] - s["start_ms"]) for s in answer["segments"]]


def blockers(answer):
    return [blocker for segment in answer["segments"] for blocker in segment["blockers"]]


def test_the_recorded_page_gives_the_planted_chain():
    planted = [
        ("run", "onChooseSeats"),
        ("timer", "setTimeout"),
        ("queue", "setTimeout"),
        ("run", "loadLayoutScript"),
        ("network", "http://localhost:8000/layout.js"),
        ("run", "v8.parseOnBackground layout.js"),
        ("run", "EvaluateScript layout.js"),
        ("timer", "setTimeout"),
        ("run", "widenSeats"),
        ("frame", "reflow"),
        ("run", "onSeatsResized"),
    ]
    for file in (CLICK, CLICK_WITHOUT_FLOWS):
        answer = ask("backtrack", file, "--objective", "seats-shown")
        rest = iter(step[:2] for step in steps(answer))
        assert all(step in rest for step in planted), steps(answer)
        assert (answer["origin"]["name"], answer["by_kind_ms"]["timer"]) == ("click", 60)

        named = {segment["name"]: segment for segment in answer["segments"]}
        sampled = named["EvaluateScript layout.js"]["functions"]
        assert "layOutSeats" in sampled and "onSeatsAdded" in sampled
        assert named["reflow"]["inferred"] and not named["loadLayoutScript"]["inferred"]
        assert "sendAnalytics" not in named
        assert max(s.get("phases_ms", {}).get("server", 0) for s in answer["segments"]) >= 80

        (analytics,) = [row for row in blockers(answer) if row["name"] == "sendAnalytics"]
        causes = [analytics[key] for key in ("related", "started_by", "scheduled_by")]
        assert causes == [False, "click", "onChooseSeats"]


def test_a_blocker_is_charged_only_once_the_timer_is_due():
    answer = shown()
    assert steps(answer) == [
        ("queue", "click", 1),
        ("run", "onClick", 2),
        ("timer", "setTimeout", 10),
        ("queue", "setTimeout", 5),
        ("run", "show", 3),
    ]
    rows = [(b["name"], b["blocked_ms"], b["related"]) for b in blockers(answer)]
    assert rows == [("poll", 5, False)]


def test_a_limit_keeps_the_longest_segments_despite_ties():
    text = run("backtrack", "-", "--objective", "shown", "--limit", 3, stdin=trace(*one_round(0, 2))).stdout
    assert "2 shorter segments take 3.00 ms" in text, text


def test_objectives_follow_the_threads_and_the_range():
    def count(*options):
        rows = ask("objectives", "-", *options, stdin=trace(*events))["objectives"]
        return {row["name"]: (row["count"], row["worst_ms"]) for row in rows if row["kind"] == "mark"}

    elsewhere = [{**event, "tid": 2} for event in (*task(300, 2), mark("other", 301))]
    events = [*one_round(0, 5), *one_round(100, 40), *one_round(200, 20), *elsewhere]
    assert count()["shown"] == (3, 56)
    assert count("--range", "157..")["shown"] == (1, 36)
    assert count("--range", "..156")["shown"] == (1, 21)
    assert count("--tid", 2) == {"other": (1, None)}


def test_the_answer_is_one_sentence():
    first_line = run("backtrack", "-", "--objective", "shown", stdin=ROUNDS).stdout.split("\n")[0]
    assert all(word in first_line for word in ("shown", "click", "on timers", "poll")), first_line


def test_a_sub_objective_makes_its_work_related():
    answer = shown("--sub-objective", "polled")
    assert [b["related"] for b in blockers(answer)] == [True]
    assert [(s["name"], s["slack_ms"]) for s in answer["sub_objectives"]] == [("polled", 12)]


def test_a_sub_objective_that_comes_too_late_is_reported():
    options = ("--objective", "polled", "--sub-objective", "shown")
    answer = ask("backtrack", "-", *options, stdin=ROUNDS)
    assert answer["sub_objectives"] == [] and "shown" in answer["warnings"][-1]


def test_a_paint_needs_no_commit_and_timings_are_no_marks():
    shown_at = event("firstContentfulPaint", 9, frame="F")
    text = trace(mark("requestStart", 0), event("Paint", 1, 2), shown_at)
    listed = ask("objectives", "-", stdin=text)["objectives"]
    assert [row["name"] for row in listed] == ["firstContentfulPaint"]


def test_occurrences_are_picked_and_summed_up():
    picks = [("--occurrence", 3), ("--occurrence", "worst"), ("--at", 230)]
    assert [shown(*pick)["total_ms"] for pick in picks] == [36, 56, 36]

    summary = shown("--occurrence", "all", "--without", "timer,network")["summary"]
    assert [summary["median_ms"][key] for key in ("total", "queue", "counted")] == [36, 21, 26]
    assert (summary["paths"], summary["p95_ms"]["total"]) == (3, 56)
    rows = [(b["name"], b["blocked_ms"], b["paths"]) for b in summary["blockers"]]
    assert rows == [("poll", 65, 3)]

    listed = {row["name"]: row for row in ask("objectives", "-", stdin=ROUNDS)["objectives"]}
    assert [row["latency_ms"] for row in listed["shown"]["occurrences"]] == [21, 56, 36]
    assert listed["polled"]["median_ms"] is None


def test_several_recordings_are_taken_together():
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{blocked}.json") for blocked in (5, 30, 10)]
        for file in files:
            file.write_text(trace(*one_round(0, int(file.stem))))
        answer = ask("backtrack", *files, "--objective", "shown")
    assert (answer["summary"]["median_ms"]["total"], answer["total_ms"]) == (26, 46)
    assert answer["objective"]["file"].endswith("30.json")


def test_budgets_hold_at_a_percentile():
    every = ("--occurrence", "all", "--budget")
    shown(*every, "total=36,queue=21")
    shown(*every, "total=26", "--without", "timer")
    answer = shown(*every, "total=60,queue=21", "--percentile", 95, status=1)
    rows = [(b["kind"], b["exceeded"]) for b in answer["budgets"]]
    assert rows == [("queue", True), ("total", False)]
    run("backtrack", "-", "--objective", "polled", "--budget", "total=99", stdin=ROUNDS, status=1)


def test_mistakes_are_refused():
    message = refusal("backtrack", "-", "--objective", "Shwon", stdin=ROUNDS)
    assert message.index("shown") < message.index("polled")
    wrong = ("--budget=", "--budget=total", "--budget=cpu=1", "--without=total", "--occurrence=0")
    for option in (*wrong, "--occurrence=4", "--from=50"):
        refusal("backtrack", "-", "--objective", "shown", option, stdin=ROUNDS)
    refusal("backtrack", "-", "--at", 3, stdin=ROUNDS)


def test_an_unlinked_task_never_borrows_the_one_before():
    answer = ask("backtrack", "-", "--objective", "polled", stdin=ROUNDS)
    assert (answer["origin"], steps(answer)) == (None, [("run", "poll", 1)])
    assert "toplevel.flow" in answer["warnings"][-1]


def test_an_interaction_ends_with_its_frame():
    events = [*click(0, 1, 90, interactionId=7, commitFinishTime=83), *task(1, 4, "onClick")]
    text = trace(*events, *task(10, 70, "poll"), *task(80, 4))
    answer = ask("backtrack", "-", "--objective", "interaction:click", stdin=text)
    assert (answer["total_ms"], answer["by_kind_ms"]["frame"]) == (90, 82)
    assert [b["name"] for b in blockers(answer)] == ["poll"]


def resource(name, blocking, sent_ms, arrived_ms, delivered_ms):
    return [
        event("ResourceSendRequest", sent_ms, requestId=name, url=name, renderBlocking=blocking),
        *task(delivered_ms, 1),
        event("ResourceFinish", delivered_ms, requestId=name, finishTime=arrived_ms / 1000),
    ]


def test_first_paint_waits_for_its_last_gate():
    text = trace(
        event("navigationStart", 0, category="blink.user_timing", frame="F", navigationId="page"),
        *task(20, 5),
        event("ResourceSendRequest", 20, requestId="page", url="page"),
        event("ResourceReceiveResponse", 20, requestId="page"),
        event("CommitLoad", 21, 1, url="page"),
        *resource("a.css", "blocking", 23, 60, 70),
        *resource("b.css", "blocking", 23, 40, 40),
        *resource("ad.js", "potentially_blocking", 23, 50, 50),
        event("EvaluateScript", 52, 18, url="ad.js"),
        event("Paint", 71, 2),
        event("firstContentfulPaint", 80, frame="F"),
    )
    answer = ask("backtrack", "-", "--objective", "firstContentfulPaint", stdin=text)
    assert (answer["origin"]["name"], answer["by_kind_ms"]["network"]) == ("navigationStart", 57)
    rows = [(b["name"], b["related"]) for b in blockers(answer)]
    assert rows == [("EvaluateScript ad.js", False)]
    slacks = [(row["name"], row["slack_ms"]) for row in answer["sub_objectives"]]
    assert slacks == [("page", 0), ("b.css", 30), ("a.css", 0)]


def on_worker(*events):
    return [{**one, "tid": 2} for one in events]


def test_a_post_that_is_stamped_late_is_still_the_cause():
    page = [*click(0, 1), *task(1, 20, "onClick"), event("SchedulePostMessage", 19, traceId="7")]
    worker = on_worker(*task(5, 4, "crunch"), event("HandlePostMessage", 5, 4, traceId="7"), mark("done", 8))
    answer = ask("backtrack", "-", "--objective", "done", stdin=trace(*page, *worker))
    assert steps(answer) == [("queue", "click", 1), ("run", "onClick", 4), ("run", "crunch", 3)]


def test_the_handler_around_a_link_is_named_without_a_sample():
    calls = [
        event("FunctionCall", 1, 5, functionName="track", url="a.js", lineNumber=1),
        event("FunctionCall", 6.5, 0.2, functionName="onSave", url="a.js", lineNumber=2),
    ]
    timer = [event("TimerInstall", 6.6, timerId=1, timeout=3), *task(10, 2, "save"), event("TimerFire", 10, 2, timerId=1)]
    text = trace(*click(0, 1), *task(1, 6), *calls, *timer, mark("saved", 11))
    assert ask("backtrack", "-", "--objective", "saved", stdin=text)["segments"][1]["functions"][0] == "onSave"


def test_a_queue_is_named_for_what_waits_in_it():
    flows = [{**flow(phase, 1, time, 1), "name": "SequenceManager PostTask"} for phase, time in (("s", 2), ("f", 6))]
    text = trace(*click(0, 1), *task(1, 2, "onClick"), *flows, *task(6, 2, "render"), mark("done", 7))
    assert steps(ask("backtrack", "-", "--objective", "done", stdin=text))[2] == ("queue", "render", 4)


def test_the_layout_of_a_change_on_the_path_is_related():
    def frame_after(change_ms):
        events = [*click(0, 1), *task(1, 2, "onClick"), event("TimerInstall", 2, timerId=1, timeout=0)]
        events += [*task(3.5, 1, "poll"), event("InvalidateLayout", change_ms)]
        events += [*task(5, 30), event("BeginMainThreadFrame", 5), *task(36, 2, "show")]
        text = trace(*events, event("TimerFire", 36, 2, timerId=1), mark("done", 37))
        return blockers(ask("backtrack", "-", "--objective", "done", stdin=text))[-1]["related"]

    assert (frame_after(1.5), frame_after(4)) == (True, False)


def test_the_browser_s_attribution_decides_between_candidates():
    change = event("SoftNavigationContext::AddedModifiedNodeInAnimationFrame", 11, category="loading")
    change["args"] = {"context": {"timeOrigin": 1000}}
    events = [*click(1, 1), *task(2, 3, "onClick"), *click(7, 1), *task(8, 1, "onClick"), *task(10, 2, "render")]
    answers = [
        ask("backtrack", "-", "--objective", "done", stdin=trace(*events, *more, mark("done", 11.5)))
        for more in ([], [change])
    ]
    assert answers[0]["origin"] is None
    assert (answers[1]["total_ms"], answers[1]["segments"][-1]["evidence"]) == (10.5, "attributed")


def test_an_attribution_reaches_back_through_the_slices_of_a_handler():
    change = event("SoftNavigationContext::AddedModifiedNodeInAnimationFrame", 15, category="loading")
    change["args"] = {"context": {"timeOrigin": 1000}}
    events = [*click(1, 1), *task(2, 3, "onClick"), change, mark("done", 16)]
    for time in (5, 100, 200, 300, 400, 500):
        events += [*task(time, 1), event("TimerFire", time, 1), event("FunctionCall", time, 1, url="poll.js")]
    for time in (6, 10, 14, 501):
        events += [*task(time, 3), event("FunctionCall", time, 3, functionName="render", url="a.js")]
    answer = ask("backtrack", "-", "--objective", "done", stdin=trace(*events))
    assert [name for kind, name, _ in steps(answer) if kind == "run"] == ["onClick", "render", "render", "render"]


def follow(*flows):
    spans = [span("post", 0, 5), span("late", 30, 5)]
    spans += [span("other", 1, 9, tid=2), span("work", 10, 10, tid=2)]
    return ask("backtrack", "-", "--tid", 2, "--at", 15, stdin=trace(*spans, *flows))


def test_any_trace_is_linked_by_its_flows():
    answer = follow(flow("s", 1, 4, tid=1), flow("f", 1, 10, tid=2))
    assert steps(answer) == [("run", "post", 4), ("queue", "job", 6), ("run", "work", 5)]
    assert [b["name"] for b in blockers(answer)] == ["other"]


def test_broken_flows_end_the_walk_with_a_warning():
    dangling = follow(flow("f", 1, 10, tid=2))
    assert dangling["stopped_at"] == "no-link" and "no start" in dangling["warnings"][0]
    backwards = follow(flow("s", 1, 31, tid=1), flow("f", 1, 10, tid=2))
    assert backwards["stopped_at"] == "backwards" and "clocks" in backwards["warnings"][0]
    cycle = follow(flow("s", 1, 10, tid=2), flow("f", 1, 10, tid=2))
    assert cycle["stopped_at"] == "cycle" and "cycle" in cycle["warnings"][0]


tap.main()
