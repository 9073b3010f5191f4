"""Critical paths through sockets, children, locks and servers that have other clients."""

import itertools
import random

import tap
from cli import ask, run
from sched_text import CONNECT, EPOLL, LOOPBACK, MUTEX, NAP, RECEIVE, SEND, TICK, Recording, started, steps

CLIENT, SERVER, OTHER, KEEPER = 1, 2, 3, 4
WAIT4 = ("kernel_wait4_[k]", "reap")
CONDITION = ("futex_wait_[k]", "pthread_cond_wait_[c]", "park")


def long_steps(path):
    return [step for step in steps(path) if step[0] != "queue"]


def test_only_a_senders_own_softirq_is_followed():
    after_interrupt = ("irq_exit_rcu_[k]", "asm_sysvec_apic_timer_interrupt_[k]")
    for stack, middle in [
        (SEND, [("run", "2", 50)]),
        ((*LOOPBACK[:4], *after_interrupt, "__dev_queue_xmit_[k]"), [("run", "1", 10), ("network", "1", 40)]),
        (("run_timer_softirq_[k]", "handle_softirqs_[k]", *after_interrupt), [("run", "1", 10), ("timer", "1", 40)]),
    ]:
        recording = started(1, 2, as_processes=True)
        recording.sleep(1, 10, 50, waker=2, by=stack, stack=RECEIVE)

        assert long_steps(recording.walk(1, 60)) == [*middle, ("run", "1", 9)]


def test_a_softirq_without_the_kernels_names_is_not_followed():
    for stack, is_followed in [(SEND, True), (("[unknown]_[k]", "reply"), False)]:
        recording = started(1, 2, as_processes=True)
        recording.leave(1, 10, stack=RECEIVE)
        recording.wake(2, 1, 50, stack, fields=" common_flags=16")
        recording.arrive(1, 51)
        path = recording.walk(1, 60)

        assert (("run", "2", 50) in steps(path)) == is_followed
        assert any("kallsyms" in warning for warning in path["warnings"]) != is_followed


def test_a_wait_that_nothing_recorded_ended_says_so():
    for stack, kind, evidence in [(RECEIVE, "network", "no-waker"), (EPOLL, "timer", "no-waker"), (NAP, "timer", "recorded")]:
        recording = started(1)
        recording.sleep(1, 10, 50, stack=stack)
        wait = recording.walk(1, 60)["segments"][1]
        report = run("backtrack", "-", "--tid", 1, "--at", 60, stdin=recording.text()).stdout

        assert (wait["kind"], wait["evidence"]) == (kind, evidence)
        assert ("unknown cause" in report) == (evidence == "no-waker")


def test_the_exit_of_a_child_ends_only_waits_that_it_can_end():
    for stack, parent, end, is_linked in [
        (WAIT4, 1, 30, True),
        (("sigsuspend_[k]", "reap"), 1, 30, True),
        (EPOLL, 1, 45, True),
        (EPOLL, 1, 30, False),
        (NAP, 1, 49, False),
        (WAIT4, 3, 49, False),
    ]:
        recording = started(1, 3, as_processes=True)
        recording.fork(parent, 2, 5)
        recording.exit(2, end)
        recording.sleep(1, 10, 50, stack=stack)
        path = recording.walk(1, 60)

        assert (("run", "2", end - 6) in steps(path)) == is_linked, (stack, parent, end)
        assert (path["segments"][-1]["evidence"] == "child-exit") == is_linked


def test_the_slower_of_two_children_explains_all():
    recording = started(1)
    for child, end in [(2, 30), (3, 70)]:
        recording.fork(1, child, child)
        recording.exit(child, end)
    recording.sleep(1, 10, 31, stack=WAIT4)
    recording.sleep(1, 33, 71, stack=WAIT4)

    assert long_steps(recording.walk(1, 80)) == [("run", "1", 3), ("run", "3", 66), ("run", "1", 9)]


def test_the_path_comes_back_from_a_housekeeper(scratch):
    recording = started(1, 2)
    recording.sleep(2, 1, 80, stack=NAP)
    recording.sleep(1, 82, 86, waker=2, stack=CONDITION)
    run("convert", "-", "-o", scratch / "saved.json", stdin=recording.text())
    expected = [("run", "1", 82), ("run", "2", 4), ("queue", "1", 1), ("run", "1", 3)]

    assert steps(recording.walk(1, 90)) == expected
    assert steps(ask("backtrack", scratch / "saved.json", "--tid", 1, "--at", 90)) == expected

    for start in (50, 83):
        run("convert", scratch / "saved.json", "--range", f"{start}..100", "-o", scratch / f"{start}.json")
    cut = [steps(ask("backtrack", scratch / f"{start}.json", "--tid", 1, "--at", 90 - start)) for start in (50, 83)]
    assert cut == [[("run", "1", 32), *expected[1:]], [("run", "2", 3), *expected[2:]]]


def test_a_point_inside_a_wait_is_explained_by_its_later_waker():
    recording = started(1, 2, as_processes=True)
    recording.sleep(2, 1, 10, waker=1, by=SEND, stack=EPOLL)
    recording.sleep(1, 12, 80, waker=2, by=SEND, stack=RECEIVE)

    assert steps(recording.walk(1, 50)) == [("run", "1", 10), ("queue", "2", 1), ("run", "2", 39)]


def test_a_lock_and_its_holder_are_named_in_the_programs_own_functions():
    latch = ("do_epoll_wait_[k]", "epoll_wait_[c]", "WaitLatch")
    recording = started(1, 2, as_processes=True, name="db")
    recording.sleep(1, 10, 80, waker=2, stack=(*latch, "LockAcquire", "RowLockWait", "update_row", "main"))
    recording.sleep(2, 5, 75, stack=(*latch, "flush_log", "main"))
    report = run("backtrack", "-", "--tid", 1, "--at", 90, stdin=recording.text()).stdout
    options = "--view backtrack --tid 1 --at 90 --format svg -o -".split()
    picture = run("render", "-", *options, stdin=recording.text()).stdout

    assert "RowLockWait (update_row, main, held by db (2) in flush_log)" in report
    assert "Shorten “flush_log”, in which db (2) held the lock that “RowLockWait” waited for" in picture


def test_a_lock_that_changed_hands_has_a_segment_for_each_holder():
    recording = started(1, 2, 3)
    recording.sleep(1, 10, 80, waker=2, stack=MUTEX)
    recording.sleep(2, 5, 50, waker=3, stack=MUTEX)
    locks = [s for s in recording.walk(1, 90)["segments"] if s["kind"] == "lock"]

    assert [(s["end_ms"], s["blockers"][0]["tid"]) for s in locks] == [(50, "3"), (80, "2")]


def with_two_clients():
    recording = started(CLIENT, SERVER, OTHER, end=200, as_processes=True)
    recording.sleep(SERVER, 1, 3, waker=CLIENT, by=CONNECT, stack=EPOLL)
    recording.sleep(SERVER, 5, 7, waker=OTHER, by=CONNECT, stack=EPOLL)
    return recording


def test_a_client_comes_back_from_a_server_that_was_busy():
    recording = with_two_clients()
    recording.sleep(SERVER, 9, 20, waker=OTHER, by=SEND, stack=EPOLL)
    recording.sleep(CLIENT, 30, 90, waker=SERVER, by=SEND, stack=RECEIVE)

    assert long_steps(recording.walk(CLIENT, 100)) == [("run", "1", 30), ("run", "2", 60), ("run", "1", 9)]


def test_another_client_is_no_cause_of_an_answer():
    for has_timeout, middle in [(True, ("timer", "2", 65)), (False, ("network", "1", 38))]:
        recording = with_two_clients()
        recording.sleep(SERVER, 9, 20, waker=CLIENT, by=SEND, stack=EPOLL)
        recording.sleep(CLIENT, 22, 95, waker=SERVER, by=SEND, stack=RECEIVE)
        recording.sleep(SERVER, 25, 60, waker=OTHER, by=SEND, stack=EPOLL)
        if has_timeout:
            recording.sleep(SERVER, 63, 90, stack=EPOLL)
        path = recording.walk(CLIENT, 100)

        assert middle in steps(path)
        assert str(OTHER) not in [s["tid"] for s in path["segments"]]


def simulate(plan, rand):
    """A client makes the requests of `plan`. With `rand`, unrelated threads sleep and wake around them."""
    end = 200 * len(plan) + 100
    recording = Recording()
    recording.pids = {tid: tid for tid in (CLIENT, SERVER, OTHER)} | {KEEPER: SERVER}
    short_lived = itertools.count(10)

    def happens():
        return rand is not None and rand.random() < 0.5

    def sleep(*arguments, **options):
        recording.sleep(*arguments, delay=0.1, **options)

    for tid in recording.pids:
        recording.arrive(tid, 0)
    sleep(SERVER, 1, 2, CLIENT, CONNECT, stack=EPOLL)
    sleep(SERVER, 3, 4, OTHER, CONNECT, stack=EPOLL)
    idle = {CLIENT: 5, SERVER: 5, OTHER: 5, KEEPER: 5}

    def stir(tid, time):
        """An unrelated thread wakes from its own timer, in time to do something at `time`."""
        sleep(tid, idle[tid], time - 0.5, stack=NAP)
        idle[tid] = time + 0.5

    for number, (work, delay) in enumerate(plan):
        sent = 200 * number + 100
        timer, answer = sent + work, sent + work + delay + 5

        # The client's own timer may fire while another thread has the processor.
        if bystander := happens() and OTHER:
            stir(OTHER, sent - 20)
        sleep(CLIENT, idle[CLIENT], sent - 20, bystander, TICK, stack=NAP)

        # Another client may keep the server awake, and then the request leaves no wake-up.
        if happens():
            stir(OTHER, sent - 3)
            sleep(SERVER, idle[SERVER], sent - 3, OTHER, SEND, stack=EPOLL)
        else:
            sleep(SERVER, idle[SERVER], sent, CLIENT, SEND, stack=EPOLL)

        # A housekeeper may stop the server, and a stranger may wake the client.
        if happens():
            stir(KEEPER, sent + 4)
            sleep(SERVER, sent + 3.8, sent + 4, KEEPER, stack=rand.choice([MUTEX, CONDITION]))
        blocked = sent + 1
        if happens():
            stir(OTHER, sent + 6)
            sleep(CLIENT, blocked, sent + 6, OTHER, stack=RECEIVE)
            blocked = sent + 7

        # Another client may come during the server's timer, and its child may end just before that.
        if delay and happens():
            stir(OTHER, timer + 5)
            sleep(SERVER, timer, timer + 5, OTHER, SEND, stack=EPOLL)
            child = next(short_lived)
            recording.fork(OTHER, child, timer + 5.2)
            recording.exit(child, answer - 6)
            sleep(SERVER, timer + 6, answer - 5, stack=EPOLL)
        elif delay:
            sleep(SERVER, timer, answer - 5, stack=EPOLL)

        sleep(CLIENT, blocked, answer, SERVER, SEND, stack=RECEIVE)
        idle[CLIENT] = idle[SERVER] = answer + 2

    sleep(CLIENT, idle[CLIENT], end - 1, stack=NAP)
    recording.exit(CLIENT, end)
    return recording.walk(CLIENT, end)


def test_unrelated_sleepers_and_wake_ups_never_change_the_origin():
    for seed in range(40):
        rand = random.Random(seed)
        plan = [(rand.randint(10, 60), rand.choice([0, 20, 70])) for _ in range(5)]
        quiet, noisy = simulate(plan, None), simulate(plan, rand)

        for path in (quiet, noisy):
            assert path["origin"] is not None and path["segments"][0]["tid"] == str(CLIENT), seed
            assert abs(sum(s["end_ms"] - s["start_ms"] for s in path["segments"]) - quiet["total_ms"]) < 1e-3, seed

            # Each request is traced back to the client's own sleep before it.
            naps = [s for s in path["segments"] if s["name"] == "rest" and s["kind"] == "timer"]
            assert [s["tid"] for s in naps] == [str(CLIENT)] * (len(plan) + 1), seed
            assert str(OTHER) not in [s["tid"] for s in path["segments"]], seed


def test_the_segments_of_any_schedule_tile_its_path():
    waits = [EPOLL, RECEIVE, NAP, MUTEX, WAIT4, CONDITION, ("do_sys_poll_[k]", "ask"), ("futex_wait_[k]", "TakeLock"), ()]
    for seed in range(30):
        rand = random.Random(seed)
        recording = started(1, 2, 3, 4, end=1000, as_processes=seed % 2)
        for tid in range(1, 5):
            times = sorted(rand.sample(range(2, 1000, 2), 60))
            for start, end in zip(times[::2], times[1::2]):
                waker, by = rand.randint(0, 4), rand.choice([SEND, CONNECT, TICK, ("wake",), ()])
                recording.sleep(tid, start, end, waker, by, stack=rand.choice(waits), state=rand.choice("SSSSDR"))
        path = recording.walk(1, rand.randrange(500, 1000))
        ends = [(s["start_ms"], s["end_ms"]) for s in path["segments"]]

        assert path["stopped_at"] in ("origin", "no-link"), seed
        assert all(earlier[1] == later[0] for earlier, later in itertools.pairwise(ends)), seed


tap.main()
