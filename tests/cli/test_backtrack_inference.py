"""The links that Backtrack infers in simulated pages, where the true origin of each mark is known."""

import random

import tap
from cli import ask
from event_loop import Chromium, Firefox, Page

RECORDERS = {
    "Chromium": Chromium,
    "Firefox with flows": lambda: Firefox(True),
    "Firefox": lambda: Firefox(False),
}
N_CLICKS = 10
CLICK_GAP_MS = 300
END_MS = (N_CLICKS + 1) * CLICK_GAP_MS


def chain(page, steps, name):
    """A callback that takes each of the steps in turn, and then sets a mark."""

    def callback():
        if not steps:
            return page.mark(name)
        (kind, work, delay), rest = steps[0], chain(page, steps[1:], name)
        page.work(work)
        if kind == "timer":
            page.set_timeout("later", delay, rest)
        elif kind == "message":
            page.post_message("scheduler", rest)
        elif kind == "fetch":
            page.fetch(delay, rest)
        elif kind == "frame":
            page.request_animation_frame("animate", rest)
        else:
            page.pause(rest)
        return page.work(work / 2)

    return callback


def choose_steps(rng, n_most):
    kinds = ("timer", "message", "message", "fetch", "frame", "yield")
    return [(rng.choice(kinds), rng.uniform(0.1, 6), rng.randint(1, 40)) for _ in range(rng.randint(1, n_most))]


def add_clicks(page, rng):
    times = {f"done-{i}": 100 + i * CLICK_GAP_MS + rng.randint(0, 60) for i in range(N_CLICKS)}
    for name, time in times.items():
        page.click(time, chain(page, choose_steps(rng, 4), name))
    return times


def add_timer(page, name, period, callback):
    def fire():
        callback()
        page.set_timeout(name, period, fire)

    page.at(period / 2, lambda: page.call("start", fire, page.recorder.timer(0, 0, period)))


def add_noise(page, rng):
    """Timers that only work, or post at times or always, to the clicks' port or another; and moves."""
    for i in range(rng.randint(1, 3)):
        port, chance, work = rng.choice(("scheduler", "other")), rng.choice((0, 0, 0.3, 1)), rng.uniform(1, 12)

        def tick(port=port, chance=chance, work=work):
            page.work(work)
            if rng.random() < chance:
                page.post_message(port, lambda: page.mark("background"))

        add_timer(page, f"tick{i}", rng.randint(40, 250), tick)

    if rng.random() < 0.5:
        add_timer(page, "poll", rng.randint(90, 250), lambda: page.fetch(30, lambda: page.mark("background")))
    if rng.random() < 0.8:
        for time in range(5, END_MS, 17):
            page.move(time, lambda: page.work(0.3))


def find_origins(text):
    """For each mark, the name and the time of each occurrence's origin."""
    start_ms = ask("info", "-", stdin=text)["clock_origin_ms"]
    return {
        row["name"]: [
            one["origin"] and (one["origin"], round(start_ms + one["time_ms"] - one["latency_ms"]))
            for one in row["occurrences"]
        ]
        for row in ask("objectives", "-", stdin=text)["objectives"]
    }


def simulate(recorder, seed, is_noisy):
    rng, page = random.Random(seed), Page(RECORDERS[recorder]())
    clicks = add_clicks(page, rng)
    if is_noisy:
        add_noise(page, rng)
    return clicks, find_origins(page.run(END_MS))


def test_a_quiet_page_has_all_its_origins():
    for recorder in RECORDERS:
        for seed in range(4):
            clicks, origins = simulate(recorder, seed, False)
            for name, time in clicks.items():
                assert origins[name] == [("click", time)], (recorder, seed, name)


def test_unrelated_work_may_hide_an_origin_but_never_changes_it():
    for recorder in RECORDERS:
        n_known = 0
        for seed in range(40, 60):
            clicks, origins = simulate(recorder, seed, True)
            for name, time in clicks.items():
                assert origins[name] in ([None], [("click", time)]), (recorder, seed, name)
                n_known += origins[name] != [None]
            assert not any(origins.get("background", [])), (recorder, seed)
        assert n_known >= 0.6 * 20 * N_CLICKS, (recorder, n_known)


def test_clicks_whose_work_overlaps_never_get_each_others_marks():
    for recorder in RECORDERS:
        for seed in range(17, 25):
            rng, page = random.Random(seed), Page(RECORDERS[recorder]())
            clicks = {f"done-{i}": 100 + i * 25 + rng.randint(0, 12) for i in range(N_CLICKS)}
            for name, time in clicks.items():
                page.click(time, chain(page, choose_steps(rng, 4), name))
            add_noise(page, rng)
            origins = find_origins(page.run(1200))
            for name, time in clicks.items():
                assert origins[name] in ([None], [("click", time)]), (recorder, seed, name)


def path_beside_timer(recorder, posts):
    """Each click posts a message. A timer runs before the last of them is handled."""
    page = Page(RECORDERS[recorder]())

    def on_click():
        page.work(5)
        page.post_message("scheduler", lambda: page.mark("done"))

    def tick():
        page.recorder.post(page.now, "Minor GC")
        if posts:
            page.post_message("scheduler", lambda: None)

    for time in (30, 130, 298):
        page.click(time, on_click)
    add_timer(page, "tick", 40, tick)
    return ask("backtrack", "-", "--objective", "done", "--occurrence", 3, stdin=page.run(400))


def test_a_link_says_what_it_rests_on():
    for recorder, evidence in zip(RECORDERS, ("others-acquitted", "queue-order", "others-acquitted")):
        path = path_beside_timer(recorder, posts=False)
        rows = [(s["evidence"], s["inferred"]) for s in path["segments"]]
        assert rows[0] == ("recorded", False) and rows[-1] == (evidence, True), recorder


def test_a_rival_that_posts_too_leaves_the_origin_unknown():
    for recorder, name, advice in (("Chromium", "scheduler", "toplevel.flow"), ("Firefox", "message", "“flows,ipc")):
        path = path_beside_timer(recorder, posts=True)
        assert path["origin"] is None and path["stopped_at"] == "no-link", recorder
        assert all(part in path["warnings"][-1] for part in (f"“{name}”", "which of the tasks", advice)), recorder


def redraws(poll_times, is_attributed=False, by_timer=False):
    """Clicks and a poll change the page, which requests one frame for all changes until it comes."""
    page, changes = Page(Chromium()), []

    def redraw():
        if is_attributed and "done" in changes:
            event = {"name": "SoftNavigationContext::AddedModifiedNodeInAnimationFrame", "cat": "loading", "ph": "I"}
            args = {"context": {"timeOrigin": 98_000}}
            page.recorder.events.append({**event, "pid": 1, "tid": 1, "ts": round(page.now * 1000), "args": args})
        while changes:
            page.mark(changes.pop())

    def change(name):
        if not changes and by_timer:
            page.set_timeout("redraw", 10, redraw)
        elif not changes:
            page.request_animation_frame("redraw", redraw)
        changes.append(name)

    for time in 98, 200:
        page.click(time, lambda: change("done"))
    for time in poll_times:
        page.set_timeout("poll", time, lambda: change("polled"))
    page.set_timeout("bystander", 202, lambda: None)
    return find_origins(page.run(300))


def test_a_redraw_that_two_origins_share_has_neither():
    assert redraws([50])["done"] == [("click", 98), ("click", 200)]
    for is_attributed, by_timer in (False, False), (True, False), (False, True):
        for shared in 100, 96:
            origins = redraws([50, shared], is_attributed, by_timer)
            assert origins["polled"] == [None, None] and origins["done"] == [None, ("click", 200)]


def test_only_features_that_were_off_are_asked_for():
    page = Page(Firefox(True))
    add_timer(page, "tick", 40, lambda: page.post_message("port", lambda: page.mark("done")))
    warning = ask("backtrack", "-", "--objective", "done", stdin=page.run(50))["warnings"][-1]
    assert "“ipcmessages”" in warning and "flows" not in warning


tap.main()
