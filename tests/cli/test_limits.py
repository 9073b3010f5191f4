"""The limits of docs/limits.md, under a cap on memory and on processor time."""

import gzip
import json
import lzma
import resource
import signal
import struct
import subprocess
import zlib
from pathlib import Path

import cli
import tap

MIB = 1 << 20
CPU_SECONDS = 10
DEEP = 200000


def run_capped(words, data, memory_mib):
    """Return the exit status, the output and the messages."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory_mib * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)

    if b"__asan_init" in Path(cli.PROGRAM).read_bytes():
        raise tap.Skip("AddressSanitizer needs more address space than the cap")

    done = subprocess.run(
        [cli.PROGRAM, *words, "-"],
        input=data.encode() if isinstance(data, str) else data,
        capture_output=True,
        preexec_fn=cap,
        timeout=cli.TIMEOUT_S,
        check=False,
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def assert_refused(data, cause, memory_mib=1024):
    status, output, message = run_capped(["top"], data, memory_mib)
    assert (status, output) == (3, ""), (status, message)
    assert message.startswith("backdraft-cli: standard input") and cause in message, message


def get_total(data):
    status, output, message = run_capped(["top", "--json"], data, 1024)
    assert status == 0, (status, message)
    return json.loads(output)["total"]


def run_of(byte, mib):
    """A zstd frame that unpacks to one byte many times over, in blocks of 128 KiB."""
    block = struct.pack("<I", (128 << 10) << 3 | 1 << 1)[:3] + byte
    return b"\x28\xb5\x2f\xfd\x00\x38" + block * (mib * 8) + b"\x01\x00\x00"


def stored(data):
    """A zstd frame that holds a few bytes as they are."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + struct.pack("<I", len(data) << 3 | 1)[:3] + data


def test_token_length():
    assert_refused(stored(b"a;b 1\n" * 99) + run_of(b"x", 300), "longer than 256 MiB")
    assert_refused(stored(b'{"traceEvents":[{"name":"') + run_of(b"x", 300), "longer than 256 MiB")


def test_the_search_for_a_telling_key():
    assert_refused(stored(b'{"notes":"') + run_of(b"x", 300), "the first 256 MiB of the JSON")


def test_decompression_ratio():
    assert_refused(stored(b'{"traceEvents":[') + run_of(b" ", 100000), "more than 1000 times")


def test_decompression_ratio_of_what_gives_no_data():
    member = gzip.compress(b"a;b 1\n")
    assert_refused(stored(member) + run_of(b"\0", 100000), "more than 1000 times")

    # As from perf record -z: records of an unknown type, each a header and then a run of zeros.
    header, zeros = struct.pack("<IHH", 999, 0, 65528), struct.pack("<I", 65520 << 3 | 1 << 1)
    packed = stored(b"")[:-3] + (b"\x40\0\0" + header + zeros) * 10000
    parts = [packed[i : i + 60000] for i in range(0, len(packed), 60000)]
    records = b"".join(struct.pack("<IHH", 81, 0, len(part) + 8) + part for part in parts)
    assert_refused(b"PERFILE2" + struct.pack("<Q", 16) + records, "more than 1000 times")


def test_layers_of_compression():
    data = b"a 1\n"
    for _ in range(4):
        data = gzip.compress(data)
    assert get_total(data) == 1
    assert_refused(gzip.compress(data), "more than 4 times over")
    assert_refused(lzma.compress(lzma.compress(gzip.decompress(data))), "more than 4 times over")


def test_json_of_any_depth_is_skipped():
    nest = "[" * DEEP + "]" * DEEP
    trace = cli.trace({**cli.span("f", 0, 1), "args": {"a": "NEST"}}).replace('"NEST"', nest)
    assert get_total(trace) == get_total(cli.trace(cli.span("f", 0, 1)))
    assert run_capped(["markers", "--json"], trace, 1024)[0] == 0
    assert_refused("[" * DEEP, "")


def test_nested_processes():
    assert_refused('{"meta":{"version":30},"threads":[],"processes":[' * DEEP, "more than 64 deep")


def test_stacks_of_any_depth():
    frame = '{"callFrame":{"functionName":"f"},"selfSize":1,"children":['
    assert get_total('{"head":' + frame * DEEP + "]}" * DEEP + "}") == DEEP
    assert get_total(";".join(f"f{i % 50}" for i in range(DEEP)) + " 7\n") == 7


def test_inlined_frames():
    def field(number, data):
        size = [len(data) & 127 | 128, len(data) >> 7 & 127 | 128, len(data) >> 14]
        return bytes([number << 3 | 2, *size]) + data

    n = 60000
    traces = "".join(f"t 1 {caller:x}\n" for caller in range(n))
    assert_refused("v 10400 3\ns 1 a\ni 10 1" + " 1 1 1" * n + "\n" + traces, "inlining expands")

    one, both = b"\x08\x01", b"\x08\x01\x10\x01"
    sample, location = field(1, b"\x01" * n) + b"\x10\x01", one + field(4, one) * n
    parts = [(1, both), (2, sample), (4, location), (5, both), (6, b""), (6, b"a")]
    assert_refused(b"".join(field(*part) for part in parts), "inlining expands")


def test_threads():
    events = "".join(f'{{"ph":"I","ts":0,"tid":{tid}}},' for tid in range(500001))
    assert_refused('{"traceEvents":[' + events + "{}]}", "more than 500000 threads")


def test_counters_and_kinds_of_event():
    points = ",".join(f'"{i}":1' for i in range(500001))
    assert_refused('[{"ph":"C","ts":0,"name":"n","args":{%s}}]' % points, "500000 counters")
    samples = "".join(f"app 1 1.000000: 1 event{i}: 10 f (/app)\n" for i in range(4097))
    assert_refused(samples, "too many kinds of event")


def test_times():
    def lasting(seconds, start=0):
        profile = {"unit": "seconds", "startValue": start, "samples": [[0], [0]], "weights": [seconds, 1]}
        return json.dumps({"shared": {"frames": [{"name": "f"}]}, "profiles": [profile]})

    assert get_total(lasting(4.6e9)) > 0
    assert_refused(lasting(4.7e9), "146 years")
    assert_refused(lasting(4.6e15, start=-70), "146 years")


def test_a_count_that_the_file_cannot_hold():
    huge = 1 << 40
    for data in [
        b"PERFILE2" + struct.pack("<8Q", 104, 144, 104, 144 * huge, 104, huge, 0, 0) + bytes(32),
        b"SIMPLEPERF\x01\x00" + struct.pack("<I", 0xFFFFFFF0) + bytes(32),
    ]:
        status, _, message = run_capped(["top"], data, 256)
        assert status == 3 and "not enough memory" not in message, (status, message)


def test_events_that_share_their_ids():
    size = 80 * 50000
    entry = bytes(64) + struct.pack("<QQ", 104, size)
    header = b"PERFILE2" + struct.pack("<8Q", 104, 80, 104, size, 104, 8, 0, 0) + bytes(32)
    assert_refused(header + entry * 50000, "impossible size")


def test_running_out_of_memory():
    names = "".join(f"main;f{i:01000}" + " 1\n" for i in range(120000))
    assert_refused(names, "not enough memory", memory_mib=160)


def test_a_window_that_cannot_be_allocated_is_no_damage():
    """Each of these asks for a window of 128 MiB."""

    def with_window(frame):
        return frame[:5] + b"\x88" + frame[6:]

    xz = bytearray(lzma.compress(b"a 1\n"))
    xz[16] = 30  # the size of the dictionary, in the header of the first block
    xz[20:24] = struct.pack("<I", zlib.crc32(xz[12:20]))
    packed = with_window(stored(struct.pack("<IHH", 999, 0, 8)))
    perf = b"PERFILE2" + struct.pack("<QIHH", 16, 81, 0, len(packed) + 8) + packed

    for data in with_window(stored(b"a 1\n")), bytes(xz), perf:
        assert_refused(data, "not enough memory", memory_mib=128)
        assert "memory" not in run_capped(["top"], data, 1024)[2]


def test_a_crash_stays_a_crash_when_memory_is_short():
    for number in signal.SIGSEGV, signal.SIGABRT:
        run_capped(["--version"], "", 1024)  # skips the test under AddressSanitizer
        with subprocess.Popen([cli.PROGRAM, "top", "-"], stdin=subprocess.PIPE) as process:
            # More than a pipe holds, so that the program is running by the end of it.
            process.stdin.write(b"a 1\n" * MIB)
            process.stdin.flush()
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[0])
            cap = pages * resource.getpagesize() + 24 * MIB
            resource.prlimit(process.pid, resource.RLIMIT_AS, (cap, cap))
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            process.send_signal(number)
            assert process.wait(cli.TIMEOUT_S) == -number


def test_memory_may_run_out_anywhere():
    """Under a cap that barely lets the program start, GLib's own allocations fail too."""
    data = gzip.compress(cli.trace(*[cli.span(f"f{i}", i, 1, tid=i) for i in range(3000)]).encode())
    least_mib = next(m for m in range(16, 1024, 2) if run_capped(["--version"], "", m)[0] == 0)

    for memory_mib in range(least_mib, least_mib + 40, 2):
        status, _, message = run_capped(["top"], data, memory_mib)
        is_refused = status == 3 and "not enough memory" in message
        assert status == 0 or is_refused, (memory_mib, status, message)


tap.main()
