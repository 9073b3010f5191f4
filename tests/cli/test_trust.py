"""Which files may name the addresses of a recording that has no build ids."""

import fcntl
import gzip
import os
import shutil
import struct
import subprocess
import time

import native
import tap
from cli import PROGRAM, ask, costs, run
from native import build

SECOND = 10**9
UPTIME = 1000 * SECOND
DAY = 86400
PAGE = 0x1000
MAPPED = 0x7F0000000000
KERNEL = 0xFFFFFFFF81000000
MODULES = 0xFFFFFFFFA0000000
GET_GENERATION = 0x80087601
OTHER = native.PROGRAM.replace("digest", "impostor")

# Above every id that Linux gives out, so that no real process has a perf map of this name.
PID = (1 << 22) + os.getpid()


def record(kind, misc, body, time_ns=None, pid=PID):
    body += bytes(-len(body) % 8)
    if time_ns is not None:
        body += struct.pack("<IIQ", pid, pid, time_ns)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def pipe(*records):
    """Return what `perf record -o -` would write. Samples have IP, TID and TIME."""
    attr = struct.pack("<IIQQQQQ48x", 1, 96, 0, 1000, 0x7, 0, 1 << 18)
    return struct.pack("<8sQ", b"PERFILE2", 16) + record(64, 0, attr) + b"".join(records)


def sample(address, time_ns, pid=PID, mode=2):
    return record(9, mode, struct.pack("<QIIQ", address, pid, pid, time_ns))


def mapping(path, time_ns, offset=0, size=PAGE, pid=PID, start=MAPPED):
    identity = bytes(24)
    if os.path.isfile(path):
        status = os.stat(path)
        with open(path, "rb") as file:
            try:
                (generation,) = struct.unpack("<I4x", fcntl.ioctl(file, GET_GENERATION, bytes(8)))
            except OSError:
                generation = 0
        device = os.major(status.st_dev), os.minor(status.st_dev)
        identity = struct.pack("<IIQQ", *device, status.st_ino, generation)
    body = struct.pack("<IIQQQ", pid, pid, start, size, offset) + identity + struct.pack("<II", 5, 2)
    return record(10, 2, body + os.fsencode(path) + b"\0", time_ns, pid)


def wall_clock(wall_s, time_ns):
    """The header of `perf record -k mono`."""
    return record(80, 0, struct.pack("<QIIQQ", 29, 1, 1, int(wall_s * SECOND), time_ns))


def save(path, data):
    """Write as perf does: the file is created, and finished after the time that it records."""
    with path.open("wb") as file:
        time.sleep(0.05)
        file.write(data)
    return path


def set_time(path, seconds, after):
    """Date a file so many seconds after another."""
    os.utime(path, (os.stat(after).st_mtime + seconds,) * 2)


def run_of(app, size=PAGE):
    """Return a recording of one sample in `digest`."""
    address, now = native.functions(app)["digest"].start, time.monotonic_ns()
    code = mapping(app, now, address - address % PAGE, size)
    return pipe(code, sample(MAPPED + address % PAGE, now + 1))


def replace(app, folder):
    os.replace(build(folder / "next", source=OTHER), app)


def names(path, *options, **more):
    """Return the names of the functions that samples ended in, and the warnings."""
    top = ask("top", path, *options, **more)
    return [row["name"] for row in top["functions"] if row["self"]], " ".join(top["warnings"])


def assert_refused(cause, path, *options, **more):
    (name,), warnings = names(path, *options, **more)
    assert name.startswith("[") and cause in warnings and "--symbols" in warnings, (name, warnings)


def assert_named(path, *options, **more):
    found, warnings = names(path, *options, **more)
    assert found == ["digest"] and "--symbols" not in warnings, (found, warnings)


def test_a_rebuilt_binary_is_refused_however_the_recording_is_read(folder):
    app = build(folder)
    data = run_of(app)
    path = save(folder / "perf.data", data)
    assert names(path) == (["digest"], "")
    assert_named("-", stdin=data)

    kept = shutil.copy(app, folder / "kept")
    replace(app, folder)
    assert_refused("written after the recording", path)
    assert_refused("another file was at that path", "-", stdin=data)
    (folder / "later.gz").write_bytes(gzip.compress(data))
    assert_refused("another file was at that path", folder / "later.gz")
    run("convert", path, "-o", folder / "saved.json")
    assert_refused("another file was at that path", folder / "saved.json")

    (folder / "old").mkdir()
    os.replace(kept, folder / "old" / "app")
    set_time(folder / "old" / "app", DAY, path)
    assert_named(path, "--symbols", folder / "old")
    assert names(folder / "saved.json", "--symbols", folder / "old" / "app")[0] == ["digest"]


def test_a_binary_that_was_rewritten_in_place_is_refused(folder):
    app = build(folder)
    data = run_of(app)
    path = save(folder / "perf.data", data)
    shutil.copyfile(build(folder / "next", source=OTHER), app)
    assert_refused("written after the recording", path)
    with path.open("rb") as file:
        done = subprocess.run([PROGRAM, "top", "-"], stdin=file, capture_output=True, check=True)
    assert b"impostor" not in done.stdout and b"written after" in done.stderr

    # A pipe has no time, but the recording may have the wall's.
    dated = data + wall_clock(time.time() - DAY, time.monotonic_ns())
    assert_refused("written after the recording", "-", stdin=dated)


def test_an_older_build_in_its_place_is_refused(folder):
    older = build(folder / "older", source=OTHER)
    app = build(folder)
    path = save(folder / "perf.data", run_of(app))
    os.replace(older, app)
    assert_refused("another file was at that path", path)


def test_a_binary_that_the_code_does_not_fit_is_refused(folder):
    app = build(folder, "-Wl,-z,separate-code")
    path = save(folder / "perf.data", run_of(app, size=9 * PAGE))
    assert_refused("does not fit", path)


def test_a_copy_of_both_keeps_its_names(folder):
    app = build(folder / "work")
    path = save(folder / "work" / "perf.data", run_of(app))
    shutil.copytree(folder / "work", folder / "backup")
    (folder / "copy").mkdir()
    for file in path, app:
        shutil.copy(file, folder / "copy")
    set_time(folder / "copy" / "app", 30, folder / "copy" / "perf.data")

    replace(app, folder)
    assert_named(folder / "copy" / "perf.data")
    assert "no build id" in names(folder / "copy" / "perf.data")[1]
    set_time(folder / "copy" / "app", DAY, folder / "copy" / "perf.data")
    assert_refused("written after the recording", folder / "copy" / "perf.data")

    (folder / "work").rename(folder / "gone")
    shutil.copytree(folder / "backup", folder / "work")
    assert_named(path)


def test_each_recording_of_a_batch_is_judged_by_itself(folder):
    app = build(folder)
    (folder / "in").mkdir()
    save(folder / "in" / "1.data", run_of(app))
    os.replace(build(folder / "next"), app)
    save(folder / "in" / "2.data", run_of(app))
    run("convert", folder / "in", "--to", "folded", "--out-dir", folder / "out")
    assert [list(costs(folder / "out" / f"{n}.folded")) for n in (1, 2)] == [["[app]"], ["digest"]]


def test_two_runs_of_one_binary_share_their_functions(folder):
    app = build(folder)
    first, second = (save(folder / name, run_of(app)) for name in ("a.data", "b.data"))
    assert_named(first, "--join", second)


def jit_run(*more, starts=True, exits=True, pid=PID):
    now = UPTIME
    start = record(3, 0x2000, struct.pack("<II", pid, pid) + b"vm\0", now, pid)
    end = record(4, 0, struct.pack("<IIIIQ", pid, 1, pid, 1, now + 9), now + 9, pid)
    code = mapping("//anon", now + 1, pid=pid), sample(MAPPED, now + 2, pid)
    return pipe(*more, start * starts, *code, end * exits)


def with_perf_map(test, pid=PID):
    path = f"/tmp/perf-{pid}.map"
    with open(path, "x") as file:
        file.write(f"{MAPPED:x} 10 digest\n")
    try:
        test(path)
    finally:
        os.unlink(path)


def test_a_perf_map_of_another_process_is_refused(folder):
    def test(perf_map):
        path = save(folder / "perf.data", jit_run())
        attached = save(folder / "attached.data", jit_run(starts=False, exits=False))
        dated = jit_run(wall_clock(path.stat().st_mtime, UPTIME))
        set_time(perf_map, 0, path)
        assert_named(path)
        assert_named("-", stdin=dated)

        for seconds, cause in (-60, "an earlier process"), (60, "written after"):
            set_time(perf_map, seconds, path)
            assert_refused(cause, path)
            assert_refused(cause, "-", stdin=dated)
            assert_named(path, "--symbols", perf_map)

            # A process that outlives the recording may write its map at any time.
            assert_named(attached)

    with_perf_map(test)


def test_a_perf_map_from_before_a_running_process_is_refused(folder):
    def test(perf_map):
        path = save(folder / "perf.data", jit_run(starts=False, exits=False, pid=os.getpid()))
        assert_named(path)
        set_time(perf_map, -DAY, path)
        assert_refused("an earlier process", path)

    with_perf_map(test, os.getpid())


def test_a_perf_map_of_another_user_is_refused(folder):
    def test(perf_map):
        try:
            os.chown(perf_map, 4321, -1)
        except OSError:
            raise tap.Skip("only root can give a file away") from None
        path = save(folder / "perf.data", jit_run(starts=False))
        assert_refused("another user", path)
        os.chown(path, 4321, -1)
        assert_named(path)

    with_perf_map(test)


def test_a_jitdump_of_a_later_process_is_refused(folder):
    def write_dump(path, name):
        load = struct.pack("<IIQQQQ", PID, PID, MAPPED, MAPPED, 16, 1) + name + b"\0"
        header = struct.pack("<6I2Q", 0x4A695444, 1, 40, 62, 0, PID, 0, 0)
        path.write_bytes(header + struct.pack("<IIQ", 0, 16 + len(load), 1) + load)
        return path

    dump = write_dump(folder / f"jit-{PID}.dump", b"digest")
    announcement = mapping(dump, UPTIME, start=PAGE)
    path = save(folder / "perf.data", jit_run(announcement, starts=False))
    assert_named(path)

    set_time(write_dump(dump, b"impostor"), 60, path)
    assert_refused("written after", path)
    os.replace(write_dump(folder / "next", b"impostor"), dump)
    assert_refused("another file was at that path", path)


def test_kernel_modules_have_their_own_names(folder):
    def kernel_mapping(start, offset, path):
        return record(1, 1, struct.pack("<iIQQQ", -1, 0, start, PAGE, offset) + path + b"\0", 0)

    path = folder / "perf.data"
    path.write_bytes(
        pipe(
            kernel_mapping(KERNEL, KERNEL, b"[kernel.kallsyms]_text"),
            kernel_mapping(MODULES, 0, b"/lib/modules/snd-hda.ko.xz"),
            kernel_mapping(MODULES + PAGE, 0, b"[ath9k]"),
            *(sample(address + 16, 1, mode=1) for address in (KERNEL, MODULES, MODULES + PAGE)),
        )
    )
    assert sorted(costs(path, "--no-symbols")) == ["[ath9k]", "[kernel.kallsyms]", "[snd_hda]"]

    run("convert", path, "--no-symbols", "-o", folder / "saved.json")
    (folder / "kallsyms").write_text(
        f"{KERNEL:x} T _text\n{KERNEL + 8:x} T schedule\n{KERNEL + PAGE:x} T _etext\n"
        f"{MODULES:x} t play\t[snd_hda]\n{MODULES + PAGE:x} t mount\t[loaded_since]\n"
    )
    for profile in path, folder / "saved.json":
        rows = {row["name"]: row["library"] for row in ask("top", profile)["functions"]}
        assert rows == {"schedule": "[kernel.kallsyms]", "play": "[snd_hda]", "[ath9k]": "[ath9k]"}


tap.main()
