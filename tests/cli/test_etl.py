"""Windows event traces, on files that the tests construct."""

import random
import struct
import zipfile
from collections import Counter

import tap
from cli import ask, refusal, run
from etl import END, FIRST_RUNDOWN, LAST_RUNDOWN, OTHER, START, Machine, ticks, wide

PID, TID = 100, 104
APP, JIT = 0x400000, 0x7000000
APP_ID = "0123456789ABCDEF0011223344556677A"
M = Machine()
KERNEL = M.kernel_base


def opening(m=M):
    """The rundown of a machine that runs app.exe."""
    pdb = ("C:\\Users\\ada\\out\\app.pdb", APP_ID)
    return [
        m.interval(0, 1),
        m.process(0, FIRST_RUNDOWN, 0, "Idle"),
        m.process(0, FIRST_RUNDOWN, PID, "app.exe"),
        m.thread(0, FIRST_RUNDOWN, PID, TID, "Main"),
        m.image(0, FIRST_RUNDOWN, 0, m.kernel_base, "\\SystemRoot\\ntoskrnl.exe"),
        m.image(0, FIRST_RUNDOWN, PID, APP, "\\Device\\HarddiskVolume3\\Users\\ada\\app.exe", pdb=pdb),
    ]


def methods(*names, m=M):
    """Method N lies at code(N)."""
    return [m.js_method(0, PID, code(n) - 8, name, 1, n + 1) for n, name in enumerate(names)]


def code(number):
    return JIT + 0x100 * number + 8


def fold(*words, **options):
    lines = run("convert", *words, "--to", "folded", "--metric", "samples", "-o", "-", **options)
    stacks = Counter()
    for line in lines.stdout.splitlines():
        stack, count = line.rsplit(" ", 1)
        stacks[";".join(frame.split(" ")[0] for frame in stack.split(";"))] += int(count)
    return stacks


def stacks_of(*buffers, m=M):
    return fold("-", stdin=m.file(opening(m) + methods("a", "b", "c", m=m), *buffers))


def warnings(*words, **options):
    return {row["code"]: row for row in ask("info", *words, **options)["diagnostics"]}


def threads(data):
    rows = ask("info", "-", "--metric", "samples", stdin=data)["threads"]
    return {(row["process"], row["pid"], row["name"], row["tid"]): row["total"] for row in rows}


def markers(*events):
    return ask("markers", "-", stdin=M.file(opening() + methods("a"), events))["markers"]


def test_one_user_half_completes_all_kernel_halves_that_wait():
    for m in (Machine(32), M):
        kernel = m.kernel_base + 0x10
        first = [m.walked_sample(1, PID, TID, [kernel]), m.walked_sample(2, PID, TID, [kernel] * 2)]
        other_processor = [
            m.walk(1, PID, TID, [code(1), code(0)], logged=2.5),
            m.walked_sample(3, PID, TID, [code(2), code(0)]),
            m.walked_sample(4, PID, TID, [kernel, code(2), APP + 1]),
            m.walked_sample(5, PID, TID, [kernel]),
        ]
        assert stacks_of(other_processor, first, m=m) == {
            "a;b;[ntoskrnl.exe]": 1,
            "a;b;[ntoskrnl.exe];[ntoskrnl.exe]": 1,
            "a;c": 1,
            "[app.exe];c;[ntoskrnl.exe]": 1,
            "[ntoskrnl.exe]": 1,
        }


def test_a_kernel_half_without_its_own_user_half_gets_the_next():
    events = [M.walked_sample(1, PID, TID, [KERNEL]), M.sample(2, TID, KERNEL)]
    events.append(M.walked_sample(3, PID, TID, [code(0)]))
    events += [M.thread(4, START, PID, 8), M.walked_sample(5, PID, 8, [KERNEL, KERNEL + 1])]
    events += [M.thread(6, START, PID, 8), M.walked_sample(7, PID, 8, [code(1)])]
    kernel = "[ntoskrnl.exe]"
    assert stacks_of(events) == {f"a;{kernel}": 1, kernel: 1, "a": 1, f"{kernel};{kernel}": 1, "b": 1}


def test_the_walk_of_another_event_is_no_sample():
    events = [M.walk(1, PID, TID, [KERNEL]), M.walk(1, PID, TID, [code(0)]), M.sample(2, TID, code(1))]
    assert stacks_of(events) == {"b": 1}


def test_a_key_means_its_next_definition():
    uses = [M.sample(time, TID, code(0)) + M.walk(time, PID, TID, [9], opcode=38) for time in (1, 3, 5)]
    definitions = [M.definition(4, 9, [code(0), code(2)]), M.definition(2, 9, [code(0), code(1)])]
    assert stacks_of(definitions, uses) == {"b;a": 1, "c;a": 1, "a": 1}


def test_a_caller_is_looked_up_before_its_return_address():
    start_of_b = code(1) - 8
    assert stacks_of([M.walked_sample(1, PID, TID, [start_of_b, start_of_b])]) == {"a;b": 1}


def test_code_is_that_of_the_samples_time():
    base = 0x500000
    events = [
        M.image(2, END, PID, base, "old.dll"),
        M.image(4, START, PID, base, "new.dll"),
        M.image(9, LAST_RUNDOWN, PID, base, "new.dll"),
        M.js_method(4, PID, code(0) - 8, "later", 1, 9),
        M.dotnet_method(9, PID, code(7) - 8, "Shop.Cart", "Add", is_rundown=True),
    ]
    samples = [M.walked_sample(time, PID, TID, [base + 1, code(0), code(7)]) for time in (1, 3, 5)]
    assert stacks_of(samples, events) == {
        "Shop.Cart.Add;a;[old.dll]": 1,
        "Shop.Cart.Add;a;[unknown]": 1,
        "Shop.Cart.Add;later;[new.dll]": 1,
    }


def test_methods_have_their_places():
    events = [
        M.script(0, PID, 1, "https://shop.test/a.js"),
        M.script(0, PID, 1, "https://shop.test/worker.js", context=2),
        M.js_method(0, PID, code(0) - 8, "draw\U0001f600", 1, 7),
        M.js_method(0, PID, code(1) - 8, "work", 1, 8, context=2),
        M.js_method(0, PID, code(2) - 8, "Ion: sum (https://shop.test/b.js:3:4)"),
        M.dotnet_method(0, PID, code(3) - 8, "Shop.Cart", "Add"),
        M.dotnet_module(9, PID, "C:\\shop\\Shop.dll"),
        M.walked_sample(1, PID, TID, [code(n) for n in range(4)]),
    ]
    rows = ask("top", "-", stdin=M.file(opening(), events))["functions"]
    assert {row["name"]: (row["file"] or row["library"], row["line"] or 0) for row in rows} == {
        "draw\U0001f600": ("https://shop.test/a.js", 7),
        "work": ("https://shop.test/worker.js", 8),
        "sum": ("https://shop.test/b.js", 3),
        "Shop.Cart.Add": ("Shop.dll", 0),
    }


def test_images_are_named_by_their_pdb_id(folder):
    symbols = folder / "app.pdb" / APP_ID / "app.sym"
    symbols.parent.mkdir(parents=True)
    symbols.write_text(f"MODULE windows x86_64 {APP_ID} app.pdb\nFUNC 10 10 0 one\nFUNC 20 10 0 two\n")
    for m in (Machine(32), M):
        data = m.file(opening(m), [m.walked_sample(1, PID, TID, [APP + 0x20, APP + 0x20])])
        assert fold("-", "--symbols", folder, stdin=data) == {"one;two": 1}
        assert "trace-not-merged" not in warnings("-", stdin=data)


def test_an_unmerged_trace_says_so():
    events = [M.image(0, START, PID, APP, "app.exe"), M.walked_sample(1, PID, TID, [APP])]
    assert "trace-not-merged" in warnings("-", stdin=M.file(events))


def test_ids_are_reused():
    events = [
        M.thread(2, END, PID, TID),
        M.process(2, END, PID, "app.exe"),
        M.process(3, START, PID, "tool.exe"),
        M.thread(3, START, PID, TID),
        M.thread_name(5, PID, TID, "Late"),
    ]
    samples = [M.walked_sample(time, PID, TID, [APP + 1]) for time in (1, 2.5, 4)]
    data = M.file(samples, events, opening())
    assert threads(data) == {("app.exe", "100", "Main", "104"): 2, ("tool.exe", "100.2", "Late", "104"): 1}
    assert fold("-", stdin=data) == {"[app.exe]": 2, "[unknown]": 1}


def system_wide():
    events = [M.process(0, FIRST_RUNDOWN, 200, "other.exe"), M.thread(0, FIRST_RUNDOWN, 200, 204)]
    events += [M.sample(time, 0, KERNEL) for time in range(9)] + [M.sample(9, 0, KERNEL, flags=1)]
    events += [M.walked_sample(time, PID, TID, [APP]) for time in range(3)]
    events += [M.walked_sample(time, 200, 204, [APP]) for time in range(2)]
    return M.file(opening(), events)


def test_thread_0_is_idle_outside_interrupts():
    assert ask("top", "-", "--metric", "samples", stdin=system_wide())["total"] == 15
    assert ask("top", "-", "--metric", "samples", "--hide-idle", stdin=system_wide())["total"] == 6


def test_the_first_view_is_of_the_busiest_process(folder):
    run("convert", "-", "-o", folder / "saved.json", stdin=system_wide())
    for path in ("-", folder / "saved.json"):
        words = ("top", path, "--metric", "samples", "--as-window")
        assert ask(*words, stdin=system_wide())["total"] == 3


def test_a_sample_lasts_the_interval_of_its_time():
    samples = [M.walked_sample(time, PID, TID, [APP]) for time in (1, 3, 4)]
    changes = [M.interval(2, 0.125), M.interval(2, 50, source=2)]
    for clock in (1, 2, 3):
        data = M.file(opening(), samples, changes, clock=clock)
        assert ask("top", "-", stdin=data)["total"] == 1_250_000
        assert ask("info", "-", stdin=data)["duration_ms"] >= 3
    assert ask("top", "-", stdin=M.file(samples))["metric"] == "samples"


def test_losses_are_reported_with_their_share():
    samples = [M.sample(time, TID, APP) for time in range(5)]
    found = warnings("-", stdin=M.file(samples, [], lost_events=2, lost_buffers=1))
    assert (found["events-lost"]["count"], found["events-lost"]["lost_share"]) == (2, 0.25)
    assert (found["buffers-lost"]["count"], found["buffers-lost"]["lost_share"]) == (1, 0.25)
    assert found["stacks-not-walked"]["samples"] == 5


def test_events_without_a_description_are_counted():
    events = [M.sample(1, TID, APP), M.modern(1, OTHER, 3, b"", PID)] + [M.kernel(1, 4, 64, b"")] * 2
    found = warnings("-", stdin=M.file(opening(), events))["events-not-described"]
    assert (found["count"], found["providers"]) == (3, f"Kernel/FileIo (2), {OTHER} (1)")


def test_a_trace_without_samples_says_what_it_holds():
    message = refusal("top", "-", stdin=M.file(methods("a", "b")), status=3)
    assert "3 events" in message and "Microsoft-JScript (2)" in message and "-stackwalk" in message
    found = warnings("-", stdin=M.file([M.described(1, PID, TID, "Tick")]))
    assert "Shop (1)" in found["trace-without-samples"]["providers"]


def test_the_fields_of_a_marker():
    fields = [
        ("text", b"\x01", wide("h\xe9\ud800")),
        ("small", b"\x03", b"\xff"),
        ("flag", b"\x84\x03", b"\x01"),
        ("ratio", b"\x0b", struct.pack("<f", 0.5)),
        ("none", b"\xd8\x01", b"\0\0"),
        ("unused", b"\x07", b""),
        ("points", b"\xb8\x02\x02\x00", b""),
        ("x", b"\x05", struct.pack("<hBhB", -1, 2, 3, 4)),
        ("y", b"\x04", b""),
        ("user", b"\x13", bytes([1, 1, 0, 0, 0, 0, 0, 5, 18, 0, 0, 0])),
        ("handle", b"\x14", struct.pack("<I", 255)),
    ]
    (marker,) = markers(M.described(1, PID, TID, "Add", fields, stack=[code(0)]))
    assert (marker["name"], marker["category"], marker["stack"]) == ("Add", "Shop", ["a"])
    assert marker["fields"] == {
        **{"text": "h\xe9", "small": -1, "flag": True, "ratio": 0.5},
        **{"points.0.x": -1, "points.0.y": 2, "points.1.x": 3, "points.1.y": 4},
        **{"user": "S-1-5-18", "handle": "0xff"},
    }

    cut = M.described(1, PID, TID, "Add", [("a", b"\x04", b"\1"), ("b", b"\x09", b"\1")])
    assert markers(cut)[0]["fields"] == {"a": 1}
    assert "marker-fields-left-out" in warnings("-", stdin=M.file([cut]))


def test_starts_and_stops_make_intervals():
    found = markers(
        M.described(5, PID, TID, "LoadStop", opcode=END),
        M.described(1, PID, TID, "LoadStart", opcode=START),
        M.described(2, PID, TID, "LoadStart", opcode=START),
        M.described(3, PID, TID, "LoadStop", opcode=END),
        M.described(6, PID, TID, "Fetch", opcode=START, activity=7),
        M.described(9, PID, TID + 4, "Fetch", opcode=END, activity=7),
    )
    assert [(row["name"], row["duration_ms"]) for row in found] == [("Load", 4), ("Load", 1), ("Fetch", 3)]


def test_browsers_give_their_own_times(folder):
    firefox = [
        ("MarkerName", b"\x02", b"Styles\0"),
        ("StartTime", b"\x0a", struct.pack("<Q", ticks(1))),
        ("EndTime", b"\x0a", struct.pack("<Q", ticks(3))),
        ("Phase", b"\x04", b"\1"),
    ]

    def chromium(phase, time):
        stamp = struct.pack("<Q", ticks(time) // 10)
        fields = [("Phase", b"\x02", phase + b"\0"), ("Timestamp", b"\x0a", stamp)]
        return M.described(time + 1, PID, TID, "Paint", fields, provider="Google.Chrome")

    found = markers(
        M.described(4, PID, TID, "SimpleMarker", firefox, provider="Mozilla.FirefoxTraceLogger"),
        chromium(b"Begin", 5),
        chromium(b"End", 8),
    )
    rows = [(row["name"], row["start_ms"], row["duration_ms"]) for row in found]
    assert rows == [("Styles", 0, 2), ("Paint", 4, 3)]

    # A part that began later, and is given first, does not cut the markers of an earlier one.
    (folder / "late.etl").write_bytes(M.file(start=500))
    (folder / "early.etl").write_bytes(M.file([chromium(b"Begin", 5), chromium(b"End", 8)]))
    (marker,) = ask("markers", folder / "late.etl", "--join", folder / "early.etl")["markers"]
    assert marker["duration_ms"] == 3


def write_recording(folder, name, start, method, **facts):
    """Write a kernel's trace, a user's beside it, and a rundown after it. Return their paths."""
    sample = M.walked_sample(start + 5, PID, TID, [code(0), code(1)])
    rundown = M.dotnet_method(start + 1200, PID, code(1) - 8, "App", "Main", is_rundown=True)
    parts = {
        "kernel": M.file(opening(), [sample], start=start, end=start + 1000, **facts),
        "user": M.file(methods(method), start=start + 1, end=start + 999, session="User", **facts),
        "rundown": M.file([rundown], start=start + 1100, end=start + 1300, session="Clr", **facts),
    }
    for part, data in parts.items():
        (folder / f"{name}.{part}.etl").write_bytes(data)
    return [folder / f"{name}.{part}.etl" for part in parts]


def test_the_parts_of_a_recording_are_read_together(folder):
    kernel, user, rundown = write_recording(folder, "first", 0, "one")
    assert fold(user, rundown, kernel) == {"App.Main;one": 1}
    assert fold(kernel, "--join", user) == {"[unknown];one": 1}

    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for path in (kernel, user, rundown):
            archive.write(path, path.name)
    assert fold(folder / "all.zip") == {"App.Main;one": 1}

    user.write_bytes(user.read_bytes()[:-8])
    assert "file-cut-short" in warnings(kernel, "--join", user)
    user.write_bytes(M.file([b"\1" + bytes(7)], session="User"))
    assert "first.user.etl" in refusal("top", kernel, "--join", user, status=3)


def test_runs_stay_apart(folder):
    first = write_recording(folder, "first", 0, "one")
    second = write_recording(folder, "second", 2000, "two")
    other_boot = write_recording(folder, "third", 0, "three", boot_s=60)
    expected = {"App.Main;one": 1, "App.Main;two": 1, "App.Main;three": 1}
    assert fold(*sorted(first + second + other_boot, key=lambda path: path.suffixes)) == expected

    report = ask("diff", "--before", *first, *second, "--after", *other_boot)
    assert report["runs"] == {"before": 2, "after": 1}


def test_stripping_removes_paths(folder):
    events = [M.walked_sample(1, PID, TID, [APP])]
    events.append(M.described(1, PID, TID, "Open", [("what", b"\x01", wide("C:\\Users\\ada\\a.txt"))]))
    run("convert", "-", "--strip-paths", "-o", folder / "out.json", stdin=M.file(opening(), events))
    text = (folder / "out.json").read_text()
    assert "ada" not in text.replace("metadata", "") and "secret" not in text


def test_damage_is_an_error_and_a_cut_a_warning():
    first, last = [M.sample(1, TID, APP)], [M.sample(2, TID, APP)]
    data = M.file(first, last)
    for cut in (8, len(last[0]) + 72):
        assert ask("top", "-", stdin=data[:-cut])["total"] == 1
        assert "file-cut-short" in warnings("-", stdin=data[:-cut])

    assert "event at byte 104" in refusal("top", "-", stdin=M.file(first + [bytes(8)]), status=3)
    packed = bytearray(M.file(first * 9, is_compressed=True))
    packed[len(M.file()) + 72 : len(M.file()) + 76] = b"\xff" * 4
    assert "compressed" in refusal("top", "-", stdin=bytes(packed), status=3)


def test_the_layout_of_buffers_changes_nothing():
    """Code is replaced all the while, and each sample has the methods of its own time."""
    generator = random.Random(1)
    for m, is_compressed in ((M, False), (M, True), (Machine(32), True)):
        names, expected = ["a", "b", "c", "d"], Counter()
        events = opening(m) + methods(*names, m=m) + [m.kernel(0, 11, 1, bytes(400))]
        for time in range(1, 300):
            if generator.random() < 0.1:
                place = generator.randrange(3)
                names[place] = f"m{time}"
                events.append(m.js_method(time - 0.5, PID, code(place) - 8, names[place], 1, time))
            path = [3] + generator.choices(range(4), k=generator.randrange(4))
            tid = generator.choice((TID, TID + 4))
            events.append(m.sample(time, tid, code(path[-1])))
            events.append(m.walk(time, PID, tid, [code(place) for place in reversed(path)]))
            expected[";".join(names[place] for place in path)] += 1

        generator.shuffle(events)
        data = m.file(events[::3], events[1::3], events[2::3], is_compressed=is_compressed)
        assert fold("-", stdin=data) == expected


if __name__ == "__main__":
    tap.main()
