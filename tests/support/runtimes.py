"""Writes small flight recordings and .NET traces. Times are milliseconds from the start."""

import struct


def varint(value, last_shift=70):
    """JFR gives all eight bits of the byte at shift 56."""
    value &= 2**64 - 1
    out = bytearray()
    while value > 127 and 7 * len(out) < last_shift:
        out.append(value & 127 | 128)
        value >>= 7
    return bytes(out) + bytes([value])


def number(value):
    return varint(int(value), 56)


START_MS = 1_700_000_000_000

WAIT = "startTime duration eventThread:Thread stackTrace:Trace "
ALLOCATION = "startTime eventThread:Thread stackTrace:Trace objectClass:Class "
SAMPLE = "startTime sampledThread:Thread stackTrace:Trace state:Symbol"

# A field is a long unless it names a type: a key of that type's pool if that has a capital.
TYPES = {
    "long": "",
    "boolean": "",
    "java.lang.String": "",
    "Symbol": "string:text",
    "Class": "name:Symbol",
    "Method": "type:Class name:Symbol descriptor:Symbol",
    "frame": "method:Method lineNumber type:Symbol",
    "Trace": "truncated:boolean frames:frame",
    "java.lang.Thread": "osThreadId javaName:text virtual:boolean",
    "jdk.ActiveSetting": "startTime id name:text value:text",
    "jdk.JVMInformation": "startTime javaArguments:text pid jvmStartTime",
    "jdk.ThreadStart": "startTime thread:Thread",
    "jdk.DataLoss": "startTime amount",
    "jdk.ExecutionSample": SAMPLE,
    "jdk.CPUTimeSample": "startTime eventThread:Thread stackTrace:Trace samplingPeriod",
    "profiler.WallClockSample": SAMPLE + " samples",
    "jdk.ObjectAllocationSample": ALLOCATION + "weight",
    "jdk.ObjectAllocationInNewTLAB": ALLOCATION + "allocationSize tlabSize",
    "jdk.ObjectAllocationOutsideTLAB": ALLOCATION + "allocationSize",
    "jdk.GarbageCollection": "startTime duration gcId name:Symbol cause:Symbol sumOfPauses longestPause",
    "jdk.GCPhasePause": "startTime duration gcId",
    "jdk.GCHeapSummary": "startTime gcId when:Symbol heapUsed",
    "jdk.JavaMonitorEnter": WAIT + "monitorClass:Class previousOwner:Thread",
    "jdk.ThreadPark": WAIT + "parkedClass:Class",
}
IDS = {name: index + 2 for index, name in enumerate(TYPES)}
ALIASES = {"": "long", "text": "java.lang.String", "Thread": "java.lang.Thread"}


def fields(type_name):
    for field in TYPES[type_name].split():
        name, _, kind = field.partition(":")
        yield name, ALIASES.get(kind, kind), kind[:1].isupper()


def text(value):
    if value.isascii():
        return b"\3" + number(len(value)) + value.encode()
    data = value.encode("utf-16-le")
    return b"\4" + number(len(data) // 2) + b"".join(number(unit) for unit, in struct.iter_unpack("<H", data))


def record(type_id, body):
    body = number(type_id) + body
    size = len(body) + 4
    return bytes([size & 127 | 128, size >> 7 & 127 | 128, size >> 14 & 127 | 128, size >> 21]) + body


def thread(tid, name, is_virtual=False):
    return tid, name, is_virtual


def trace(path, is_truncated=False):
    """@path is "a/B.f:12;a/B.g", from the root on. Native code is written "libc.so!read"."""
    frames = []
    for frame in reversed(path.split(";")):
        name, _, line = frame.partition(":")
        owner, _, method = name.rpartition("!" if "!" in name else ".")
        frames.append((((owner,), method, "()L;" if "!" in name else "()V"), int(line or -1), "Interpreted"))
    return is_truncated, tuple(frames)


class Chunk:
    """A chunk of a flight recording, at 1000 ticks a second."""

    def __init__(self, start_ms=0):
        self.start_ms = start_ms
        self.body = b""
        self.keys = {}
        self.unflushed = []

    def key(self, type_name, value):
        if value is None:
            return 0
        if (type_name, value) not in self.keys:
            key = self.keys[type_name, value] = 2**63 + len(self.keys)
            data = self.pack(type_name, (value,) if isinstance(value, str) else value)
            self.unflushed.append(number(IDS[type_name]) + b"\1" + number(key) + data)
        return self.keys[type_name, value]

    def pack(self, type_name, values):
        out = b""
        for (_, kind, is_key), value in zip(fields(type_name), values, strict=True):
            if is_key:
                out += number(self.key(kind, value))
            elif kind == "frame":
                out += number(len(value)) + b"".join(self.pack(kind, frame) for frame in value)
            else:
                out += text(value) if isinstance(value, str) else number(value)
        return out

    def add(self, type_name, *values):
        self.body += record(IDS[type_name], self.pack(type_name, values))
        return self

    def set(self, name, value):
        return self.add("jdk.ActiveSetting", 0, IDS["jdk.ExecutionSample"], name, value)

    def flush(self):
        texts = {}

        def element(tag, attributes, children=()):
            words = [tag, *(str(word) for pair in attributes.items() for word in pair)]
            first, *rest = (number(texts.setdefault(word, len(texts))) for word in words)
            return b"".join([first, number(len(attributes)), *rest, number(len(children)), *children])

        def describe(name, kind, is_key):
            more = {"constantPool": "true"} if is_key else {"dimension": 1} if kind == "frame" else {}
            return element("field", {"name": name, "class": IDS[kind], **more})

        types = [element("class", {"name": n, "id": IDS[n]}, [describe(*f) for f in fields(n)]) for n in TYPES]
        root = element("root", {}, [element("metadata", {}, types)])
        self.body += record(0, b"\0\0\0" + number(len(texts)) + b"".join(map(text, texts)) + root)
        self.body += record(1, b"\0\0\0\3" + number(len(self.unflushed)) + b"".join(self.unflushed))
        self.unflushed = []
        return self

    def finish(self):
        self.flush()
        start_ns = (START_MS + self.start_ms) * 10**6
        header = struct.pack(">2H7QI", 2, 1, 68 + len(self.body), 0, 0, start_ns, 10**8, 0, 1000, 3)
        return b"FLR\0" + header + self.body


def wide(value):
    return (value + "\0").encode("utf-16-le")


SAMPLER = "Microsoft-DotNETCore-SampleProfiler"
RUNTIME = "Microsoft-Windows-DotNETRuntime"
RUNDOWN = RUNTIME + "Rundown"


class NetTrace:
    """A .nettrace file of process 7, at 1000 ticks a second."""

    def __init__(self, is_compressed=True):
        self.is_compressed = is_compressed
        self.data = b"Nettrace\x14\0\0\0!FastSerialization.1"
        self.types = {}
        self.sequence = 0
        self.begin("Trace")
        self.data += struct.pack("<8H2Q4I", 2024, 5, 3, 1, 12, 0, 0, 0, 0, 1000, 8, 7, 2, 10**6) + b"\6"

    def begin(self, name):
        self.data += b"\5\5\1" + struct.pack("<3I", 4, 4, len(name)) + name.encode() + b"\6"

    def block(self, name, body):
        self.begin(name)
        self.data += struct.pack("<I", len(body))
        self.data += bytes(-len(self.data) % 4) + body + b"\6"

    def row(self, name, type_id, ms, tid, stack_id, payload):
        if self.is_compressed:
            numbers = type_id, self.sequence - 1, 1, 0, tid, stack_id, ms, len(payload)
            row = b"\x8f" + b"".join(map(varint, numbers)) + payload
        else:
            row = struct.pack("<2I2Q2IQ32xI", type_id, self.sequence, tid, 1, 0, stack_id, ms, len(payload)) + payload
            row = struct.pack("<I", len(row)) + row + bytes(-len(row) % 4)
        self.block(name, struct.pack("<2H", 4, self.is_compressed) + row)

    def add(self, provider, event_id, ms, tid=7, payload=b"", stack=()):
        """@stack has addresses from the root on. All stacks have the id 1 in turn."""
        self.sequence += 1
        if (provider, event_id) not in self.types:
            type_id = self.types[provider, event_id] = len(self.types) + 1
            self.row("MetadataBlock", 0, 0, 0, 0, struct.pack("<I", type_id) + wide(provider) + struct.pack("<I", event_id))
        if stack:
            self.block("StackBlock", struct.pack(f"<3I{len(stack)}Q", 1, 1, 8 * len(stack), *reversed(stack)))
        self.row("EventBlock", self.types[provider, event_id], ms, tid, int(bool(stack)), payload)
        return self

    def sample(self, ms, *stack, is_managed=True):
        return self.add(SAMPLER, 0, ms, 7, struct.pack("<I", 1 + is_managed), stack)

    def method(self, address, name, load_ms=None):
        payload = struct.pack("<3Q3I", 0, 0, address, 16, 0, 0) + b"".join(map(wide, name.rsplit(".", 1)))
        return self.add(RUNDOWN, 144, 99, 7, payload) if load_ms is None else self.add(RUNTIME, 143, load_ms, 7, payload)

    def allocate(self, ms, tid, size, name, *stack):
        return self.add(RUNTIME, 10, ms, tid, struct.pack("<2IH2Q", size, 0, 0, size, 0) + wide(name), stack)

    def words(self, event_id, ms, *words, tid=7):
        return self.add(RUNTIME, event_id, ms, tid, struct.pack(f"<{len(words)}I", *words))

    def finish(self):
        return self.data + b"\1"
