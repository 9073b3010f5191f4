"""The rows about reading files."""

import json
import subprocess
import sys

import inputs
from generators import GENERATORS
from peers import measure_peer
from session import Failure, Line

PIPE_LIMIT_KIB = 1_500_000


def describe(path):
    return f"{path.name}, {path.stat().st_size / 1e6:.0f} MB"


def measure_load(session):
    for path in session.files:
        scan = [session.program("bench-baseline"), "scan", path]
        _, scanner = session.run(scan)
        ours, bare = session.compare(session.top(path), scan)
        baseline = f"{scanner.strip()}: {bare.ms:.0f} ms ({ours.ms / bare.ms:.1f}x)"
        is_met = None
        try:
            if found := measure_peer(session, path):
                name, peer = found
                speed, thrift = peer.ms / ours.ms, peer.mb / ours.mb
                baseline += f"; {name}: {peer} ({speed:.1f}x, {thrift:.1f}x)"
                is_met = speed >= 10 and thrift >= 4
        except Failure as failure:
            print(f"The peer cannot read {path.name}: {failure}", file=sys.stderr)
            baseline += "; the peer failed"
        target = "peer takes 10x the time, 4x the memory"
        yield Line("Load and `top`", describe(path), str(ours), baseline, target, is_met)


def measure_compressed(session):
    for path in session.files:
        for program in ("zstd", "gzip"):
            packed = inputs.compress(path, program)
            ours, plain, alone = session.compare(
                session.top(packed),
                session.top(path),
                [session.program("bench-baseline"), "decompress", packed],
            )
            limit_ms = 1.2 * max(alone.ms, plain.ms + alone.ms / 2)
            baseline = f"decompressing: {alone.ms:.0f} ms; plain load: {plain.ms:.0f} ms"
            yield Line(
                f"Load from {program}",
                path.name,
                f"{ours.ms:.0f} ms",
                baseline,
                f"{limit_ms:.0f} ms",
                ours.ms <= limit_ms,
            )


def has_format(session, path, name):
    _, info = session.run([session.build / "backdraft-cli", "info", "--json", path])
    return json.loads(info)["format"] == name


def measure_perf_script(session):
    given = [path for path in session.given_files if has_format(session, path, "perf-script")]
    for path in given or [inputs.generate("perf-script.txt", session.scale)]:
        scan = [session.program("bench-baseline"), "scan", path]
        costs = session.compare(session.top(path), scan)
        ours, bare = (path.stat().st_size / 1e6 / cost.ms for cost in costs)
        figure, baseline = f"{ours:.2f} GB/s", f"splitting lines: {bare:.1f} GB/s"
        yield Line("`perf script`", describe(path), figure, baseline, "1 GB/s", ours >= 1)


def measure_etl(session):
    given = [path for path in session.given_files if has_format(session, path, "etl")]
    for path in given or [inputs.generate("trace.etl", session.scale)]:
        scan = [session.program("bench-baseline"), "scan", path]
        ours, bare = session.compare(session.top(path), scan)
        size_mb = path.stat().st_size / 1e6
        speed = size_mb / ours.ms * 1000
        yield Line(
            "Windows event trace",
            describe(path),
            f"{speed:.0f} MB/s, {ours.mb:.0f} MB",
            f"reading it: {size_mb / bare.ms * 1000:.0f} MB/s",
            f"300 MB/s, {size_mb / 2:.0f} MB",
            speed >= 300 and ours.mb < size_mb / 2,
        )


def measure_pipe(session):
    gigabytes = 2 * session.scale
    write = [session.program("bench-perf-script"), str(gigabytes), "--print"]
    limit = ["bash", "-c", f'ulimit -v {PIPE_LIMIT_KIB} && exec "$@"', "bash"]

    def run_behind_pipe(*command):
        with subprocess.Popen(write, stdout=subprocess.PIPE) as writer:
            return session.run(command, stdin=writer.stdout)

    bare, _ = run_behind_pipe(session.program("bench-baseline"), "scan", "-")
    ours, top = run_behind_pipe(*limit, *session.top("-"), "--json", "--metric", "samples")
    yield Line(
        "`perf script` from a pipe",
        f"{gigabytes:g} GB, {json.loads(top)['total']:,.0f} samples",
        str(ours),
        f"splitting lines: {bare}",
        f"loads under `ulimit -v {PIPE_LIMIT_KIB}`",
        True,
    )


def measure_scaling(session):
    for name in GENERATORS:
        paths = [inputs.generate(name, session.scale / part) for part in (1, 10)]
        big, small = session.compare(*map(session.top, paths))
        time, memory = big.ms / small.ms, big.mb / small.mb
        yield Line(
            "Ten times the events",
            describe(paths[0]),
            f"{time:.1f}x the time, {memory:.1f}x the memory",
            f"a tenth: {small}",
            "12x, 11x",
            time <= 12 and memory <= 11,
        )


def measure_cancel(session):
    for path in session.files:
        _, output = session.run([session.program("bench-cancel"), path])
        worst_ms, load_ms = map(float, output.split())
        figure, baseline = f"{worst_ms:.0f} ms", f"the whole load: {load_ms:.0f} ms"
        yield Line("Cancel, at worst", path.name, figure, baseline, "100 ms", worst_ms <= 100)
