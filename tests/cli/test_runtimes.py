"""Java's flight recordings and .NET's traces."""

import struct

import tap
from cli import ask, costs, refusal, run
from runtimes import RUNTIME, START_MS, Chunk, NetTrace, thread, trace

MS = 10**6
MAIN, WORKER = thread(1, "main"), thread(2, "wörker 🧵")
LOAD, PACK = trace("a/App.main:3;a/App.load:10"), trace("a/Job.run;a/Job.pack:20")


def sample(chunk, ms, stack=LOAD, who=MAIN, state="STATE_RUNNABLE"):
    return chunk.add("jdk.ExecutionSample", ms, who, stack, state)


def own(data, *words):
    return {name: cost[0] for name, cost in costs("-", *words, stdin=data).items() if cost[0]}


def gcs(data, *words):
    return ask("gc", "-", *words, stdin=data)["collections"]


def window(gc):
    return gc["window"]["start_ms"], gc["window"]["bytes"], [row["name"] for row in gc["window"]["top"]]


def depot():
    """Three young collections, and a concurrent cycle that ends between the first two."""
    chunk = Chunk().add("jdk.JVMInformation", 0, "/home/ann/app.jar --password hunter2", 77, START_MS - 500)
    chunk.set("period", "20 ms")
    sample(sample(chunk, 1), 2, PACK, WORKER)
    for ms, who, stack, name, size in [(3, MAIN, LOAD, "[B", 100), (4, WORKER, PACK, "[[La/Box;", 300),
                                       (20, WORKER, PACK, "a/Box", 50), (35, MAIN, LOAD, "[B", 10)]:
        chunk.add("jdk.ObjectAllocationSample", ms, who, stack, name, size)
    for gc_id, (ms, length, name, pause) in enumerate([(10, 4, "G1New", 4), (15, 15, "G1Old", 3),
                                                       (40, 2, "G1New", 2), (50, 1, "G1New", 1)]):
        chunk.add("jdk.GarbageCollection", ms, length, gc_id, name, "G1 Evacuation Pause", pause, min(pause, 2))
    chunk.add("jdk.GCPhasePause", 27, 1, 1).add("jdk.GCPhasePause", 22, 2, 1)
    chunk.add("jdk.GCHeapSummary", 10, 0, "Before GC", 900).add("jdk.GCHeapSummary", 14, 0, "After GC", 200)
    chunk.add("jdk.JavaMonitorEnter", 60, 20, MAIN, LOAD, "a/Ledger", WORKER)
    chunk.add("jdk.ThreadPark", 80, 5, WORKER, PACK, "java/util/concurrent/locks/ReentrantLock$NonfairSync")
    return chunk.add("jdk.ThreadPark", 90, 7, WORKER, PACK, "java/util/concurrent/FutureTask").finish()


def test_the_jdks_samples_have_lines_and_no_time():
    assert costs("-", stdin=depot())["a.App.main"] == (0, 1)
    assert own(depot(), "--thread", "wörker 🧵") == {"a.Job.pack": 1}
    assert [row["line"] for row in ask("function", "-", "a.App.load", stdin=depot())["functions"][0]["lines"]] == [10]
    report = run("info", "-", stdin=depot()).stdout
    assert "app.jar" in report and "20.0 ms" in report and "ann" not in report and "hunter2" not in report


def test_a_window_takes_all_threads_and_spans_a_concurrent_cycle():
    first, old, second, third = gcs(depot())
    assert window(first) == (0, 400, ["a.Job.pack", "a.App.load"])
    assert (first["tid"], first["heap_before"], first["heap_after"]) == ("1", 900, 200)
    assert (old["kind"], old["duration_ms"], old["pause_ms"], old["slices"]) == ("major", 15, 3, 2)
    assert window(second) == (14, 60, ["a.Job.pack", "a.App.load"])
    assert window(third) == (42, None, []), "nothing was sampled, which is not to say that nothing was allocated"
    assert gcs(depot(), "--tid", 2) == gcs(depot()), "the collections stop every thread"


def test_what_is_allocated_during_a_concurrent_collection_counts_for_the_next():
    chunk = Chunk().add("jdk.ObjectAllocationSample", 15, WORKER, PACK, "[B", 64)
    for gc_id, ms in enumerate([10, 20]):
        chunk.add("jdk.GarbageCollection", ms, 10, gc_id, "ZGC Minor", "Allocation Rate", 0, 0)
    assert window(gcs(chunk.finish())[1]) == (10, 64, ["a.Job.pack"])


def test_classes_are_spelled_as_in_java():
    report = run("allocations", "-", "--by-class", stdin=depot()).stdout.split()
    assert {"byte[]", "a.Box[][]", "a.Box"} <= set(report)


def test_only_one_family_of_allocations_counts():
    chunk = Chunk().add("jdk.ObjectAllocationSample", 1, MAIN, LOAD, "[B", 5000)
    chunk.add("jdk.ObjectAllocationInNewTLAB", 2, MAIN, LOAD, "[B", 16, 4096)
    chunk.add("jdk.ObjectAllocationOutsideTLAB", 3, MAIN, None, "[B", 900)
    assert own(chunk.finish(), "--metric", "alloc-bytes") == {"a.App.load": 4096, "(no stack)": 900}


def test_what_was_allocated_before_the_recording_does_not_count():
    chunk = Chunk().add("jdk.JVMInformation", 0, "App", 77, START_MS - 3_600_000).add("jdk.ThreadStart", 1, WORKER)
    for ms, who, stack, size in [(5, MAIN, LOAD, 100), (2, MAIN, LOAD, 7 * 10**9), (3, WORKER, PACK, 40)]:
        chunk.add("jdk.ObjectAllocationSample", ms, who, stack, "[B", size)
    data = chunk.finish()
    assert own(data, "--metric", "alloc-bytes") == {"a.App.load": 100, "a.Job.pack": 40}
    assert "are left out (6.5" in run("info", "-", stdin=data).stderr


def test_waits_name_their_holder():
    assert own(depot(), "--metric", "off-cpu-blocked") == {"a.App.load": 20 * MS, "a.Job.pack": 5 * MS}
    assert own(depot(), "--metric", "off-cpu-blocked", "--range", "70..75") == {"a.App.load": 5 * MS}
    assert own(depot(), "--metric", "off-cpu-sleeping") == {"a.Job.pack": 7 * MS}
    (marker,) = ask("markers", "-", "--search", "Monitor", stdin=depot())["markers"]
    assert marker["fields"] == {"holder": "wörker 🧵", "holderTid": "2", "class": "a.Ledger"}


def test_virtual_threads_wait_side_by_side():
    chunk = Chunk()
    for name in "ab":
        chunk.add("jdk.JavaMonitorEnter", 10, 20, thread(0, name, True), LOAD, "a/Ledger", None)
    assert own(chunk.finish(), "--metric", "off-cpu-blocked", "--thread", "Virtual") == {"a.App.load": 40 * MS}


def test_lambdas_are_named_alike_by_every_jdk():
    chunk = Chunk()
    for ms, suffix in enumerate(["$86+0x00007f90/13840", ".0x0000001b04", "$5/1234", "$584.0x0008013e"]):
        sample(chunk, ms, trace(f"a/App$$Lambda{suffix}.run"))
    assert own(sample(chunk, 9, trace("a/App$1.run")).finish()) == {"a.App$$Lambda.run": 4, "a.App$1.run": 1}


def test_a_stack_without_its_root_is_marked():
    data = sample(Chunk(), 1, trace("a/App.deep", is_truncated=True)).finish()
    assert costs("-", stdin=data) == {"(truncated stack)": (0, 1), "a.App.deep": (1, 1)}
    assert "1 stack was deeper" in run("top", "-", stdin=data).stderr


def test_what_a_sample_stands_for():
    def profiler(event):
        return sample(Chunk().set("event", event).set("interval", "2000000"), 1, trace("a/B.f;libc.so!read"),
                      state="STATE_DEFAULT")

    assert own(profiler("cpu").finish()) == {"read": 2 * MS}
    assert own(profiler("cache-misses").finish()) == {"read": 1}
    assert own(profiler("wall").finish(), "--metric", "wall") == {"read": 2 * MS}
    both = sample(profiler("cpu").set("wall", "30000000"), 2, PACK)
    both = both.add("profiler.WallClockSample", 3, MAIN, LOAD, "STATE_SLEEPING", 4).finish()
    assert own(both) == {"read": 2 * MS}
    assert own(both, "--metric", "wall") == {"a.Job.pack": 30 * MS, "a.App.load": 120 * MS}
    assert own(Chunk().add("jdk.CPUTimeSample", 1, MAIN, LOAD, 8).finish()) == {"a.App.load": 8 * MS}


def test_each_chunk_has_its_own_keys():
    data = sample(Chunk(), 1).finish() + sample(Chunk(start_ms=100), 1, PACK).finish()
    assert own(data, "--tid", 1) == {"a.App.load": 1, "a.Job.pack": 1}
    assert own(data, "--range", "100..200") == {"a.Job.pack": 1}


def test_a_cut_chunk_is_read_up_to_its_last_flush():
    data = sample(sample(Chunk(), 1).flush(), 2, PACK).finish()[:-5]
    assert own(data) == {"a.App.load": 1}
    assert "cut short" in run("top", "-", stdin=data).stderr
    assert "dropped" in run("top", "-", stdin=sample(Chunk(), 1).add("jdk.DataLoss", 2, 4096).finish()).stderr


def test_damage_is_placed():
    data = sample(Chunk(), 1).finish()
    assert "byte 68: a record does not fit" in refusal("top", "-", stdin=data[:68] + b"\0" + data[69:], status=3)
    assert "version 6" in refusal("top", "-", stdin=b"Nettrace" + struct.pack("<3I", 0, 6, 0), status=3)


def ferry(is_compressed=True):
    """A background collection from 20 to 40 ms, during which the sampler stops the program too."""
    net = NetTrace(is_compressed)
    net.sample(1, 0x100, 0x200).sample(2, 0x100, 0x200).sample(3, 0x100, is_managed=False)
    net.allocate(4, 7, 100, "System.Byte[]", 0x100).allocate(5, 8, 300, "System.String", 0x200)
    net.words(1, 10, 1, 0, 0, 0, tid=8).words(2, 12, 1, 0, tid=8)
    net.words(9, 19, 1).words(8, 20).words(1, 20, 2, 2, 4, 1).words(7, 21, tid=9)
    net.words(9, 25, 0).words(8, 25).words(7, 29)
    net.words(9, 30, 6, tid=9).words(8, 31, tid=9).words(7, 33, tid=9).words(2, 40, 2, 2, tid=9)
    net.add(RUNTIME, 81, 50, 7, struct.pack("<BH3Q", 0, 0, 1, 2, 8), [0x100]).words(91, 56)
    return net.method(0x100, "Bay.Ferry.Main").method(0x200, "Bay.Ferry.Plot").finish()


def test_dotnet_samples():
    for data in ferry(), ferry(is_compressed=False):
        assert costs("-", stdin=data) == {"Bay.Ferry.Main": (MS, 3 * MS), "Bay.Ferry.Plot": (2 * MS, 2 * MS)}
        assert own(data, "--metric", "cpu") == {"Bay.Ferry.Plot": 2 * MS}
        assert run("top", "-", stdin=data).stderr == ""


def test_dotnet_collections_and_locks():
    young, background = gcs(ferry())
    assert (young["tid"], young["reason"], young["pause_ms"]) == ("7", "AllocSmall", 2)
    assert window(young) == (0, 400, ["Bay.Ferry.Plot", "Bay.Ferry.Main"])
    assert (background["kind"], background["duration_ms"], background["pause_ms"]) == ("major", 20, 3)
    (marker,) = ask("markers", "-", "--search", "contention", stdin=ferry())["markers"]
    assert (marker["duration_ms"], marker["fields"]) == (6, {"holderTid": "8"})


def test_dotnet_addresses_that_are_used_again():
    net = NetTrace().method(0x100, "A.First", load_ms=1).sample(2, 0x100)
    net.method(0x100, "A.Second", load_ms=3).sample(4, 0x100).sample(5, 0x100).method(0x100, "A.Second")
    assert own(net.finish(), "--metric", "samples") == {"A.First": 1, "A.Second": 2}


def test_dotnet_says_what_is_missing():
    net = NetTrace().sample(1, *[0x100] * 100)
    net.sequence += 2
    warnings = run("top", "-", stdin=net.sample(2, 0x100).finish()).stderr
    assert "1 stack was deeper" in warnings and "(2 in all)" in warnings and "list of methods" in warnings


def test_a_saved_recording_gives_the_same_answers(folder):
    for saved, data in (folder / "java.json.gz", depot()), (folder / "dotnet.json.gz", ferry()):
        run("convert", "-", "-o", saved, stdin=data)
        assert gcs(saved.read_bytes()) == gcs(data)
        for metric in "samples", "alloc-bytes", "off-cpu-blocked":
            assert own(saved.read_bytes(), "--metric", metric) == own(data, "--metric", metric)


tap.main()
