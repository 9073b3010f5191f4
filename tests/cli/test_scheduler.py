"""Thread states, off-CPU time and critical paths, from written-out `perf script` text."""

import random

import tap
from cli import ask, costs, run
from sched_text import MUTEX, NAP, TICK, Recording, started, steps


def test_a_wait_lists_the_programs_functions():
    recording = started(1)
    recording.sleep(1, 10, 20, stack=["schedule_[k]"] * 40 + ["nap", "main"])
    recording.sleep(1, 30, 40, stack=["schedule_[k]", "kthread_[k]"])
    waits = [s["functions"] for s in recording.walk(1, 50)["segments"] if s["kind"] == "timer"]
    assert waits == [["nap", "main"], ["schedule", "kthread"]]


def test_a_job_is_handed_off_and_a_lock_has_a_holder():
    recording = started(1, 2, 3)
    recording.sleep(2, 1, 10, waker=1)
    recording.sleep(1, 12, 80, waker=2)
    recording.sleep(2, 20, 40, waker=3, stack=("lock_table", "main"))
    recording.sleep(2, 45, 55)
    recording.sleep(2, 60, 63, state="D")
    recording.sleep(2, 70, 74, state="R")
    path = recording.walk(1, 90)
    lock = path["segments"][3]

    assert steps(path) == [
        ("run", "1", 10),
        ("queue", "2", 1),
        ("run", "2", 9),
        ("lock", "2", 20),
        ("queue", "2", 1),
        ("run", "2", 4),
        ("timer", "2", 10),
        ("run", "2", 5),
        ("io", "2", 3),
        ("run", "2", 7),
        ("queue", "2", 4),
        ("run", "2", 6),
        ("queue", "1", 1),
        ("run", "1", 9),
    ]
    assert lock["functions"] == ["lock_table", "main"]
    assert [(b["thread"], b["related"]) for b in lock["blockers"]] == [("t3", True)]


def test_a_pipeline_is_followed_through_every_stage():
    recording = started(1, 2, 3)
    recording.sleep(2, 1, 10, waker=1)
    recording.sleep(3, 1, 30, waker=2)
    recording.sleep(1, 12, 50, waker=3)

    assert [tid for kind, tid, _ in steps(recording.walk(1, 60)) if kind == "run"] == ["1", "2", "3", "1"]


def test_the_blocking_stack_tells_a_condition_from_a_mutex():
    for function, kinds in [("pthread_cond_wait", "run queue run"), ("pthread_mutex_lock", "run lock queue run")]:
        recording = started(1, 2)
        recording.sleep(1, 10, 50, waker=2, stack=(function, "main"))

        assert [kind for kind, _, _ in steps(recording.walk(1, 60))] == kinds.split()


def test_a_join_leads_into_the_thread_that_ended():
    for function, end, is_join in [
        ("pthread_join", 20, True),
        ("kernel_wait4_[k]", 48, False),
        ("futex_wait_[k]", 48, True),
        ("futex_wait_[k]", 20, False),
        ("futex_wait_[k] pthread_cond_timedwait", 48, False),
        ("nanosleep", 48, False),
        ("pthread_join", 5, False),
    ]:
        recording = started(1)
        recording.arrive(2, 0)
        recording.leave(2, end, state="X")
        recording.sleep(1, 10, 50, stack=(*function.split(), "main"))
        path = recording.walk(1, 60)
        before = [("run", "2", end), ("queue", "1", 50 - end)] if is_join else [("run", "1", 10), ("timer", "1", 40)]

        assert steps(path) == [*before, ("run", "1", 10)], (function, end)
        assert path["segments"][1]["inferred"] == is_join


def test_the_report_says_what_a_locks_holder_ran():
    recording = started(1, 2)
    recording.sleep(1, 10, 50, waker=2, stack=("pthread_mutex_lock", "main"))
    for time in range(15, 45, 5):
        recording.add(2, time, "1000000 cpu-clock:", ("rebuild", "main"))

    assert "held by t2 in rebuild" in run("backtrack", "-", "--tid", 1, "--at", 60, stdin=recording.text()).stdout


def test_the_report_calls_a_wait_a_lock_only_if_its_stack_does():
    recording = started(1, 2)
    recording.sleep(1, 10, 50, waker=2, stack=("transact", "main"))
    for time in range(15, 45, 5):
        recording.add(2, time, "1000000 cpu-clock:", ("rebuild", "main"))

    report = run("backtrack", "-", "--tid", 1, "--at", 60, stdin=recording.text()).stdout
    assert "woken by t2 after rebuild" in report and "held by" not in report


def test_an_interrupted_thread_is_no_waker():
    recording = started(1, 2)
    recording.leave(1, 10)
    recording.wake(2, 1, 40, stack=("try_to_wake_up", "hrtimer_wakeup", "main"))
    recording.arrive(1, 42)

    assert steps(recording.walk(1, 50)) == [("run", "1", 10), ("timer", "1", 30), ("queue", "1", 2), ("run", "1", 8)]


def test_a_wake_up_without_evidence_is_guessed_at_with_a_warning():
    recording = started(1, 2)
    recording.sleep(2, 5, 38)
    recording.leave(1, 10)
    recording.wake(2, 1, 40, stack=())
    recording.arrive(1, 42)
    path = recording.walk(1, 50)

    assert path["by_kind_ms"]["timer"] == 30
    for answer in (path, ask("objectives", "-", stdin=recording.text())):
        assert any("interrupt" in warning for warning in answer["warnings"])


def test_states_tile_a_thread_and_give_its_off_cpu_time():
    rand = random.Random(1)
    for _ in range(10):
        recording, expected = started(1, 2, end=1000), {}
        times = sorted(rand.sample(range(5, 1000, 5), 40))
        for start, end in zip(times[::2], times[1::2]):
            state, function = rand.choice("SDR"), rand.choice("abc")
            waker = 2 if state != "R" and rand.random() < 0.5 else None
            recording.sleep(1, start, end, waker, state=state, stack=(function,))
            expected[function] = expected.get(function, 0) + (end + bool(waker) - start) * 1_000_000
        off_cpu = costs("-", "--metric", "off-cpu", "--tid", 1, stdin=recording.text())
        markers = ask("markers", "-", "--tid", 1, "--limit", 0, stdin=recording.text())["markers"]
        states = [(m["start_ms"], m["start_ms"] + m["duration_ms"]) for m in markers if m["kind"] == "interval"]

        assert {name: cost[0] for name, cost in off_cpu.items()} == expected
        assert ask("top", "-", "--metric", "wall", "--tid", 1, stdin=recording.text())["total"] == 1000 * 1_000_000
        assert [start for start, _ in states] + [1000] == [0] + [end for _, end in states]


def test_off_cpu_time_is_split_and_goes_to_the_programs_frames():
    recording = started(1, 2)
    recording.sleep(1, 10, 20, stack=NAP)
    recording.sleep(1, 25, 32, waker=2, by=TICK, delay=3, stack=NAP)
    recording.sleep(1, 40, 60, waker=2, stack=MUTEX)
    recording.sleep(1, 70, 74, state="D", stack=("io_schedule_[k]", "save"))
    recording.sleep(1, 80, 85, state="R", stack=("schedule_[k]", "work"))

    for metric, expected in {
        "off-cpu": {"rest": 20, "__lll_lock_wait": 21, "save": 4, "work": 5},
        "off-cpu-sleeping": {"rest": 17},
        "off-cpu-blocked": {"__lll_lock_wait": 20, "save": 4},
        "off-cpu-runnable": {"rest": 3, "__lll_lock_wait": 1, "work": 5},
    }.items():
        found = costs("-", "--metric", metric, "--tid", 1, stdin=recording.text())
        assert {name: cost[0] / 1e6 for name, cost in found.items() if cost[0]} == expected, metric


def test_wall_time_covers_a_thread_on_and_off_the_processor():
    recording = started(1, end=12)
    recording.sample(1, 2, "parse", "main")
    recording.sleep(1, 3, 10, stack=(*NAP, "main"))
    recording.sample(1, 11, "print", "main")
    folded = run("convert", "-", "--metric", "wall", "--to", "folded", "-o", "-", stdin=recording.text()).stdout

    assert sorted(folded.splitlines()) == [
        "(running, not sampled) 1000000",
        "main;parse 2000000",
        "main;print 2000000",
        "main;rest;(sleeping) 7000000",
    ]


def test_departures_alone_give_no_states():
    recording = Recording()
    for time in range(0, 100, 10):
        recording.leave(1, time)
    text = "".join(line for line in recording.text().splitlines(True) if "PERF_RECORD" not in line)
    info = ask("info", "-", stdin=text)

    assert "off-cpu" not in [metric["id"] for metric in info["metrics"]]
    assert any("--switch-events" in warning for warning in info["warnings"])


tap.main()
