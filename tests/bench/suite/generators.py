"""Writes a Workload in each format. At scale 1, a file has 100 to 500 MB."""

import json
import struct

import etl
from workload import LIBRARIES, N_FUNCTIONS, N_THREADS, TASKS, get_library

PID = 100
PERIOD_NS = 1_000_000
THREADS = range(N_THREADS)
TASKS_PER_GC = 5000
FIREFOX_META = {
    "startTime": 1.7e12,
    "interval": 1,
    "sampleUnits": {"time": "ms", "eventDelay": "ms", "threadCPUDelta": "ns"},
    "categories": [{"name": name} for name in ("Idle", "Other", "JavaScript", "Layout")],
    "markerSchema": [{"name": "Text", "data": [{"key": "name", "format": "string"}]}],
}


def dump(value):
    return json.dumps(value, separators=(",", ":"))


def name_thread(thread):
    return "GeckoMain" if thread == 0 else f"Worker {thread}"


def make_firefox_events(workload, scale):
    """Return one thread's rows of (stack, time, CPU), and of (task, start, end, payload)."""
    count = int(200_000 * scale)
    samples = [
        (stack, round(i * 1.000137, 6), stack * 37 % 1_000_000 if i % 3 else 0)
        for i, stack in enumerate(workload.sample(count))
    ]
    markers = [
        (
            stack % len(TASKS),
            time,
            round(time + 0.1 + stack % 17 / 10, 6),
            {"type": "Text", "name": workload.names[stack % N_FUNCTIONS]},
        )
        for stack, time, _ in samples[::2]
    ]
    return samples, markers


def make_table(columns, rows):
    return {"schema": {name: i for i, name in enumerate(columns.split())}, "data": rows}


def write_gecko(workload, scale):
    yield f'{{"libs":[],"meta":{dump({"version": 34, **FIREFOX_META})},"threads":['
    for thread in THREADS:
        samples, markers = make_firefox_events(workload, scale)
        yield ("," if thread else "") + dump({
            "name": name_thread(thread),
            "pid": PID,
            "tid": PID + thread,
            "samples": make_table("stack time threadCPUDelta", samples),
            "markers": make_table(
                "name startTime endTime data phase category",
                [(N_FUNCTIONS + task, *rest, 1, 1) for task, *rest in markers],
            ),
            "stackTable": make_table(
                "prefix frame", list(zip(workload.parents, workload.functions))
            ),
            "frameTable": make_table(
                "location category", [(i, 1 + i % 3) for i in range(N_FUNCTIONS)]
            ),
            "stringTable": workload.names + TASKS,
        })
    yield '],"processes":[]}'


def write_firefox(workload, scale):
    functions = list(range(N_FUNCTIONS))
    shared = {
        "stackTable": {"prefix": workload.parents, "frame": workload.functions},
        "frameTable": {"func": functions, "category": [1 + i % 3 for i in functions]},
        "funcTable": {"name": functions, "isJS": [i % 3 == 1 for i in functions]},
        "stringArray": workload.names + TASKS,
    }
    meta = {"preprocessedProfileVersion": 60, **FIREFOX_META}

    yield f'{{"meta":{dump(meta)},"libs":[],"shared":{dump(shared)},"threads":['
    for thread in THREADS:
        samples, markers = make_firefox_events(workload, scale)
        tasks, starts, ends, payloads = zip(*markers)
        yield ("," if thread else "") + dump({
            "name": name_thread(thread),
            "pid": str(PID),
            "tid": PID + thread,
            "samples": dict(zip(("stack", "time", "threadCPUDelta"), zip(*samples))),
            "markers": {
                "name": [N_FUNCTIONS + task for task in tasks],
                "startTime": starts,
                "endTime": ends,
                "phase": [1] * len(tasks),
                "category": [1] * len(tasks),
                "data": payloads,
            },
        })
    yield "]}"


def write_chrome_task(workload, number, stack):
    """A task with two nested calls, which posts the next task to another thread."""
    place = f'"pid":{PID},"tid":{PID + number % N_THREADS},"ts":'
    ts = 1_000_000 + number * 100
    name = workload.names[workload.functions[stack]]
    flow = '{"args":{},"bp":"e","cat":"toplevel.flow","name":"PostTask","id":'
    text = (
        f',\n{{"args":{{"src_file":"engine/{name[8:14]}.cc","src_func":"{name}"}},"cat":"toplevel",'
        f'"dur":90,"name":"ThreadControllerImpl::RunTask","ph":"X",{place}{ts},"tts":{ts // 9}}}'
        f',\n{flow}{number},"ph":"f",{place}{ts}}}'
        f',\n{{"args":{{}},"cat":"blink","dur":80,"name":"{TASKS[stack % len(TASKS)]}","ph":"X",'
        f'{place}{ts + 2},"tts":{ts // 9}}}'
        f',\n{{"args":{{"data":{{"functionName":"{name}","lineNumber":{stack % 900},"scriptId":"3",'
        f'"url":"https://example.org/app.js"}}}},"cat":"devtools.timeline","dur":{9 + stack % 60},'
        f'"name":"FunctionCall","ph":"X",{place}{ts + 5},"tts":{ts // 9}}}'
        f',\n{flow}{number + 1},"ph":"s",{place}{ts + 85}}}'
    )
    if number % TASKS_PER_GC == 0:
        text += (
            ',\n{"args":{"usedHeapSizeBefore":9000000,"usedHeapSizeAfter":2000000},"dur":4,'
            f'"cat":"devtools.timeline,v8","name":"MinorGC","ph":"X",{place}{ts + 76}}}'
        )
    return text


def write_chrome(workload, scale):
    yield '{"traceEvents":[\n' + ",\n".join(
        dump({
            "args": {"name": "CrRendererMain" if thread == 0 else name_thread(thread)},
            "cat": "__metadata",
            "name": "thread_name",
            "ph": "M",
            "pid": PID,
            "tid": PID + thread,
            "ts": 0,
        })
        for thread in THREADS
    )
    for number, stack in enumerate(workload.sample(int(200_000 * scale))):
        yield write_chrome_task(workload, number, stack)
    yield "]}"


def write_folded(workload, scale):
    stacks = workload.spell([f";{name}" for name in workload.names], leaf_first=False)
    for stack in workload.sample(int(100_000 * scale)):
        yield f"{stacks[stack][1:]} {1 + stack % 9}\n"


def get_address(function):
    return ((1 + get_library(function)) << 32) + function * 256 + 16


def write_perf_script(workload, scale):
    lines = [
        f"\t{get_address(i):16x} {name}+0x10 (/usr/lib/engine/{LIBRARIES[get_library(i)]})\n"
        for i, name in enumerate(workload.names)
    ]
    chains = workload.spell(lines, leaf_first=True)
    for i, stack in enumerate(workload.sample(int(80_000 * scale))):
        yield (
            f"engine {PID}/{PID + i % N_THREADS} [001] {1 + i / 8000:.6f}:    1000000 cpu-clock: \n"
            f"{chains[stack]}\n"
        )


def pack_perf_record(kind, body):
    in_user_mode = 2
    return struct.pack("<IHH", kind, in_user_mode, 8 + len(body)) + body


def make_perf_records(workload, scale):
    """The libraries do not exist, so no address gets a name."""
    mmap, sample = 1, 9
    for i, library in enumerate(LIBRARIES):
        path = f"/usr/lib/engine/{library}".encode()
        body = struct.pack("<IIQQQ64s", PID, PID, (1 + i) << 32, 1 << 24, 0, path)
        yield pack_perf_record(mmap, body)

    addresses = [struct.pack("<Q", get_address(i)) for i in range(N_FUNCTIONS)]
    chains = workload.spell(addresses, leaf_first=True)
    for i, stack in enumerate(workload.sample(int(400_000 * scale)), 1):
        chain, tid = chains[stack], PID + i % N_THREADS
        fields = struct.pack("<IIQQQ", PID, tid, i * 125_000, PERIOD_NS, len(chain) // 8)
        yield pack_perf_record(sample, chain[:8] + fields + chain)


def write_perf_data(workload, scale):
    header_bytes, attr_bytes, ids_bytes, software_event = 104, 112, 16, 1
    ip_tid_time_chain_period = 0x1 | 0x2 | 0x4 | 0x20 | 0x100
    attr = struct.pack("<IIQQQ", software_event, attr_bytes, 0, PERIOD_NS, ip_tid_time_chain_period)
    event = attr.ljust(attr_bytes + ids_bytes, b"\0")
    records = b"".join(make_perf_records(workload, scale))
    sections = header_bytes, len(event), header_bytes + len(event), len(records)

    yield struct.pack("<8s6Q48x", b"PERFILE2", header_bytes, len(event), *sections)
    yield event
    yield records


def make_etl_rundown(machine, bases):
    yield machine.interval(0, 1)
    yield machine.process(0, etl.FIRST_RUNDOWN, PID, "engine.exe")
    yield machine.image(0, etl.FIRST_RUNDOWN, 0, machine.kernel_base, "ntoskrnl.exe")
    for thread in THREADS:
        yield machine.thread(0, etl.FIRST_RUNDOWN, PID, PID + 4 * thread, name_thread(thread))
    for number, base in enumerate(bases):
        pdb = (f"part{number}.pdb", f"{number + 1:032X}1")
        yield machine.image(0, etl.FIRST_RUNDOWN, PID, base, f"part{number}.dll", 1 << 24, pdb)


def make_etl_samples(workload, machine, addresses, processor, n_samples):
    """A fifth of the samples are idle, a fifth are in the kernel, and a method comes each 100 ms."""
    stacks = workload.spell([machine.pointers(address) for address in addresses], leaf_first=True)
    kernel = [machine.kernel_base + 0x40 * depth for depth in range(1, 9)]
    for row, stack in enumerate(workload.sample(n_samples)):
        time, tid = row + processor / N_THREADS, PID + 4 * ((processor + row // 50) % N_THREADS)
        user = struct.pack("<QII", etl.ticks(time), PID, tid) + stacks[stack]
        if row % 5 == 0:
            yield machine.walked_sample(time, 0, 0, kernel[:3])
        elif row % 5 == 1:
            yield machine.walked_sample(time, PID, tid, kernel[row % 7 :])
            yield machine.kernel(time + 0.01, 24, 32, user)
        else:
            yield machine.sample(time, tid, addresses[workload.functions[stack]])
            yield machine.kernel(time, 24, 32, user)
        if row % 100 == 0:
            address = (1 << 40) + 0x100 * (row * N_THREADS + processor)
            yield machine.js_method(time, PID, address, f"compiled{row}", 1, row + 1)


def write_etl(workload, scale):
    machine, buffer_bytes = etl.Machine(), 1 << 16
    bases = [0x7FF000000000 + (number << 24) for number in range(len(LIBRARIES))]
    addresses = [bases[get_library(f)] + 0x100 * f + 0x10 for f in range(N_FUNCTIONS)]

    # A count of 0 buffers stands for an unknown one.
    yield etl.make_buffer([machine.header(0)], size=buffer_bytes)
    yield etl.make_buffer(make_etl_rundown(machine, bases), size=buffer_bytes)
    for processor in THREADS:
        events, used = [], etl.BUFFER_HEADER_BYTES
        for event in make_etl_samples(workload, machine, addresses, processor, int(200_000 * scale)):
            if used + len(event) > buffer_bytes:
                yield etl.make_buffer(events, size=buffer_bytes)
                events, used = [], etl.BUFFER_HEADER_BYTES
            events.append(event)
            used += len(event)
        yield etl.make_buffer(events, size=buffer_bytes)


# By the name of the file that each writes.
GENERATORS = {
    "firefox-raw.json": write_gecko,
    "firefox-processed.json": write_firefox,
    "chrome-trace.json": write_chrome,
    "perf.data": write_perf_data,
    "trace.etl": write_etl,
    "perf-script.txt": write_perf_script,
    "stacks.folded": write_folded,
}
