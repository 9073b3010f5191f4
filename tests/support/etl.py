"""Writes Windows event traces. Times are milliseconds from the start of the recording."""

import struct
import uuid

TICKS_PER_MS = 10_000
START_TICKS = 5_000_000_000
BOOT_DATE = 133_500_000_000_000_000  # as a FILETIME
BUFFER_HEADER_BYTES = 72
START, END, FIRST_RUNDOWN, LAST_RUNDOWN = 1, 2, 3, 4

MERGE = "b3e675d7-2554-4f18-830b-2762732560de"
JSCRIPT = "57277741-3638-4a4b-bdba-0ac6e45da56c"
DOTNET = "e13c0d23-ccbc-4e12-931b-d9cc2eee27e4"
DOTNET_RUNDOWN = "a669021c-c450-4609-a035-5af59af4df18"
OTHER = "01234567-89ab-cdef-0123-456789abcdef"


def wide(text):
    return text.encode("utf-16-le", "surrogatepass") + b"\0\0"


def pad(data):
    return data + bytes(-len(data) % 8)


def ticks(time):
    return START_TICKS + round(time * TICKS_PER_MS)


def find_match(data, at, seen):
    """Return the distance and the length of an earlier copy of what is at `at`, or no length."""
    start, length = seen.get(data[at : at + 3], -8193), 0
    seen[data[at : at + 3]] = at
    while at - start <= 8192 and at + length < len(data):
        if data[start + length] != data[at + length]:
            break
        length += 1
    return at - start, length


def compress(data):
    """Plain LZ77 Xpress."""
    out, seen, at, n_flags, flags_at, nibble_at = bytearray(), {}, 0, 32, 0, None
    while at < len(data):
        if n_flags == 32:
            flags_at, n_flags = len(out), 0
            out += bytes(4)
        n_flags += 1
        distance, length = find_match(data, at, seen)
        if length < 3:
            out.append(data[at])
            at += 1
            continue

        at += length
        out[flags_at + (32 - n_flags) // 8] |= 1 << (32 - n_flags) % 8
        out += struct.pack("<H", distance - 1 << 3 | min(length - 3, 7))
        if length >= 10 and nibble_at is None:
            nibble_at = len(out)
            out.append(min(length - 10, 15))
        elif length >= 10:
            out[nibble_at] |= min(length - 10, 15) << 4
            nibble_at = None
        if length >= 25:
            out.append(min(length - 25, 255))
        if length >= 280:
            out += struct.pack("<H", length - 3)
    return bytes(out)


def make_buffer(events, is_compressed=False, size=0):
    body = b"".join(events)
    used = BUFFER_HEADER_BYTES + len(body)
    body = compress(body) if is_compressed else body.ljust(size - BUFFER_HEADER_BYTES, b"\xff")
    flags = 0x60 if is_compressed else 0x20
    return struct.pack("<I44xIH18x", BUFFER_HEADER_BYTES + len(body), used, flags) + body


class Machine:
    """Makes the events of a machine with 32 or 64 bits. Each method returns bytes."""

    def __init__(self, bits=64):
        self.is_64 = bits == 64
        self.kernel_base = 0xFFFFF80000000000 if self.is_64 else 0x82000000

    def pointers(self, *values):
        return struct.pack(f"<{len(values)}{'Q' if self.is_64 else 'I'}", *values)

    def kernel(self, time, group, opcode, payload, version=2):
        fields = (version, 0x10 + self.is_64, 0xC0, 16 + len(payload), opcode, group, ticks(time))
        return pad(struct.pack("<HBBHBBQ", *fields) + payload)

    def classic(self, time, provider, opcode, payload):
        fields = (48 + len(payload), 0x14 if self.is_64 else 0x0A, 0xC0, opcode, ticks(time))
        return pad(struct.pack("<HBBB11xQ16s8x", *fields, uuid.UUID(provider).bytes_le) + payload)

    def modern(self, time, provider, number, payload, pid, tid=0, opcode=0, items=(), activity=0):
        body = b""
        for index, (kind, data) in enumerate(items, 1):
            body += struct.pack("<4H", 8 + len(pad(data)), kind, index < len(items), len(data))
            body += pad(data)
        fields = (80 + len(body + payload), 0x12 + self.is_64, 0xC0, bool(items), tid, pid)
        rest = (ticks(time), uuid.UUID(provider).bytes_le, number, opcode, activity)
        return pad(struct.pack("<HBBH2xIIQ16sH3xB18xQ8x", *fields, *rest) + body + payload)

    def header(self, n_buffers, start=0, end=1000, session="NT Kernel Logger", **facts):
        """`facts` may have `lost_events`, `lost_buffers`, `boot_s` and `clock`."""
        boot = BOOT_DATE + facts.get("boot_s", 0) * 1000 * TICKS_PER_MS
        payload = struct.pack("<IIIIQ12xI", 65536, 0, 22621, 2, boot + ticks(end), n_buffers)
        payload += struct.pack("<4xIII", 8 if self.is_64 else 4, facts.get("lost_events", 0), 10)
        payload += self.pointers(0, 0) + bytes(176)
        payload += struct.pack("<QQQ", boot, 1000 * TICKS_PER_MS, boot + ticks(start))
        payload += struct.pack("<II", facts.get("clock", 1), facts.get("lost_buffers", 0))
        payload += wide(session) + wide("trace.etl")
        fields = (2, 1 + self.is_64, 0xC0, 32 + len(payload), ticks(start))
        return pad(struct.pack("<HBBH10xQ8x", *fields) + payload)

    def file(self, *buffers, is_compressed=False, **facts):
        """Each of `buffers` is a list of events."""
        first = make_buffer([self.header(1 + len(buffers), **facts)])
        return first + b"".join(make_buffer(events, is_compressed) for events in buffers)

    def process(self, time, opcode, pid, name):
        user = self.pointers(1, 0) + bytes([1, 2, 0, 0, 0, 0, 0, 5]) + bytes(8)
        payload = self.pointers(0) + struct.pack("<I12x", pid) + self.pointers(0) + bytes(4) + user
        return self.kernel(time, 3, opcode, payload + name.encode() + b"\0" + wide("secret"), 4)

    def thread(self, time, opcode, pid, tid, name=""):
        payload = struct.pack("<II", pid, tid) + self.pointers(*[0] * 7) + bytes(8) + wide(name)
        return self.kernel(time, 5, opcode, payload, 3)

    def thread_name(self, time, pid, tid, name):
        return self.kernel(time, 5, 72, struct.pack("<II", pid, tid) + wide(name))

    def image(self, time, opcode, pid, base, path, size=0x10000, pdb=None):
        """`pdb` is a path and a Breakpad id, for the events that merging adds."""
        place = self.pointers(base, size) + struct.pack("<I", pid)
        events = b""
        if pdb:
            identity = uuid.UUID(pdb[1][:32]).bytes_le + struct.pack("<I", int(pdb[1][32:], 16))
            events += self.classic(time, MERGE, 0, place + struct.pack("<I", 0x5F00AB01))
            payload = self.pointers(base) + struct.pack("<I", pid) + identity + pdb[0].encode()
            events += self.classic(time, MERGE, 36, payload + b"\0")
        group, opcode = (3, 10) if opcode == START else (20, opcode)
        payload = place + bytes(12) + self.pointers(0) + bytes(16) + wide(path)
        return events + self.kernel(time, group, opcode, payload, 3)

    def interval(self, time, interval_ms, source=0):
        period = round(interval_ms * TICKS_PER_MS)
        return self.kernel(time, 15, 73, struct.pack("<III", source, period, period), 3)

    def sample(self, time, tid, address, flags=0):
        return self.kernel(time, 15, 46, self.pointers(address) + struct.pack("<IHH", tid, 1, flags))

    def walk(self, time, pid, tid, addresses, logged=None, opcode=32):
        """`addresses` start at the leaf. With the opcode 37 or 38 they are one key."""
        payload = struct.pack("<QII", ticks(time), pid, tid) + self.pointers(*addresses)
        return self.kernel(time if logged is None else logged, 24, opcode, payload)

    def walked_sample(self, time, pid, tid, addresses):
        return self.sample(time, tid, addresses[0]) + self.walk(time, pid, tid, addresses)

    def definition(self, time, key, addresses):
        return self.kernel(time, 24, 35, self.pointers(key, *addresses))

    def script(self, time, pid, source_id, url, context=1):
        payload = struct.pack("<Q", source_id) + self.pointers(context) + bytes(4) + wide(url)
        return self.modern(time, JSCRIPT, 41, payload, pid)

    def js_method(self, time, pid, address, name, source_id=0, line=0, context=1, number=9):
        payload = self.pointers(context, address)
        payload += struct.pack("<Q8xQII", 0x100, source_id, line, 5 if line else 0) + wide(name)
        return self.modern(time, JSCRIPT, number, payload, pid)

    def dotnet_method(self, time, pid, address, owner, name, is_rundown=False):
        payload = struct.pack("<8xQQI8x", 7, address, 0x100) + wide(owner) + wide(name) + wide("()")
        provider, number = (DOTNET_RUNDOWN, 144) if is_rundown else (DOTNET, 143)
        return self.modern(time, provider, number, payload, pid)

    def dotnet_module(self, time, pid, path):
        return self.modern(time, DOTNET_RUNDOWN, 154, struct.pack("<Q16x", 7) + wide(path), pid)

    def described(self, time, pid, tid, name, fields=(), provider="Shop", stack=(), **options):
        """A TraceLogging event. Each field is a name, the bytes of its type and those of its value."""
        schema = b"\0" + name.encode() + b"\0"
        schema += b"".join(key.encode() + b"\0" + kind for key, kind, _ in fields)
        items = [(12, b"\0\0" + provider.encode() + b"\0")]
        items.append((11, struct.pack("<H", 2 + len(schema)) + schema))
        if stack:
            items.append((5 + self.is_64, bytes(8) + self.pointers(*stack)))
        payload = b"".join(value for _, _, value in fields)
        return self.modern(time, OTHER, 0, payload, pid, tid, items=items, **options)
