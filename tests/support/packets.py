"""Writes packet captures, and the Chromium traces that go with them. All times are in ms."""

import socket
import struct

from cli import naming, span, trace

DATE_MS = 1_700_000_000_000  # of the trace's time 0
MSS = 1000
SYN, ACK = 0x02, 0x10
ETHERNET, RAW, COOKED, COOKED_2, LOOPBACK = 1, 101, 113, 276, 0


class Connection:
    """One TCP connection as its client sees it. Positions count from each side's first byte."""

    def __init__(self, port, server="10.0.0.2", server_port=80, first_sequence=1000):
        client = "fd00::1" if ":" in server else "10.0.0.1"
        self.ends = [(client, port), (server, server_port)]
        self.first = [first_sequence, first_sequence]
        self.sent = [0, 0]
        self.ids = [0, 0]
        self.packets = []

    def add(self, time, side, position, payload=b"", flags=ACK, acked=0, window=500, sack=None, stamp=None):
        options = struct.pack("!BBBBII", 1, 1, 8, 10, int(time if stamp is None else stamp), 0)
        if sack:
            edges = ((self.first[1 - side] + edge) % 2**32 for edge in sack)
            options += struct.pack("!BBBBII", 1, 1, 5, 10, *edges)
        (source, source_port), (target, target_port) = self.ends[side], self.ends[1 - side]
        numbers = (self.first[side] + position) % 2**32, (self.first[1 - side] + acked) % 2**32
        header = struct.pack("!HHIIBBHI", source_port, target_port, *numbers, (20 + len(options)) << 2, flags, window, 0)
        segment = header + options + payload
        if ":" in source:
            addresses = b"".join(socket.inet_pton(socket.AF_INET6, end) for end in (source, target))
            packet = struct.pack("!IHBB", 6 << 28, len(segment), 6, 64) + addresses + segment
        else:
            fields = struct.pack("!BBHHHBBH", 0x45, 0, 20 + len(segment), self.ids[side], 0x4000, 64, 6, 0)
            packet = fields + socket.inet_aton(source) + socket.inet_aton(target) + segment
        self.packets.append((time, packet))
        return self.skip_id(side)

    def skip_id(self, side):
        self.ids[side] += 1
        return self

    def open(self, time, rtt=20):
        self.add(time, 0, -1, flags=SYN).add(time + rtt, 1, -1, flags=SYN | ACK)
        return self.add(time + rtt + 0.01, 0, 0)

    def send(self, time, payload=b"\x17" * 200):
        self.add(time, 0, self.sent[0], payload)
        self.sent[0] += len(payload)
        return self

    def get(self, time, target):
        return self.send(time, f"GET {target} HTTP/1.1\r\n\r\n".encode())

    def receive(self, time, size, lost=None, **fields):
        """Segments 1 ms apart. The one with the number `lost` is not captured."""
        for number, offset in enumerate(range(0, size, MSS)):
            if number != lost:
                payload = b"secret!!" * MSS
                self.add(time + number, 1, self.sent[1] + offset, payload[: min(MSS, size - offset)], acked=self.sent[0], **fields)
        self.sent[1] += size
        return self

    def resend(self, time, position, **fields):
        return self.add(time, 1, position, b"r" * MSS, acked=self.sent[0], **fields)


def frame(packet, link):
    kind = struct.pack("!H", 0x86DD if packet[0] >> 4 == 6 else 0x0800)
    headers = {ETHERNET: bytes(12) + b"\x81\x00\x00\x07" + kind, COOKED: bytes(14) + kind, COOKED_2: kind + bytes(18)}
    return {**headers, LOOPBACK: struct.pack("<I", 2)}.get(link, b"") + packet


def capture(*connections, link=ETHERNET, order="<", snap=65535, shift=0, pcapng=False):
    """The bytes of a capture, with times in nanoseconds."""
    if pcapng:
        parts = [struct.pack(f"{order}IIIHHqI", 0x0A0D0D0A, 28, 0x1A2B3C4D, 1, 0, -1, 28)]
        parts.append(struct.pack(f"{order}IIHHIHHB3xII", 1, 32, link, 0, snap, 9, 1, 9, 0, 32))
    else:
        parts = [struct.pack(f"{order}IHHIIII", 0xA1B23C4D, 2, 4, 0, 0, snap, link)]

    for time, packet in sorted((row for each in connections for row in each.packets), key=lambda row: row[0]):
        date_ns = (DATE_MS + shift) * 10**6 + round(time * 10**6)
        whole = frame(packet, link)
        kept = whole[:snap]
        if pcapng:
            size = 32 + (len(kept) + 3) // 4 * 4
            head = struct.pack(f"{order}7I", 6, size, 0, *divmod(date_ns, 2**32), len(kept), len(whole))
            parts.append((head + kept).ljust(size - 4, b"\0") + struct.pack(f"{order}I", size))
        else:
            parts.append(struct.pack(f"{order}4I", *divmod(date_ns, 10**9), len(kept), len(whole)) + kept)
    return b"".join(parts)


def request(url, start, sent, headers, finished, size, sending=0.2, protocol="http/1.1", **response):
    """The events of a request. The page hears of its response and of its end 1 ms after they came."""

    def event(name, time, **data):
        data["requestId"] = f"{url} {start}"
        return {"ph": "I", "name": name, "ts": time * 1000, "pid": 1, "tid": 1, "args": {"data": data}}

    moments = {"sendStart": sent, "sendEnd": sent + sending, "receiveHeadersStart": headers, "receiveHeadersEnd": headers}
    timing = {"requestTime": start / 1000, **{key: round(time - start, 6) for key, time in moments.items()}}
    response.update(statusCode=200, protocol=protocol, responseTime=round(DATE_MS + headers, 3), timing=timing)
    return [
        event("ResourceSendRequest", start, url=url, requestMethod="GET"),
        event("ResourceReceiveResponse", headers + 1, **response),
        event("ResourceFinish", finished + 1, encodedDataLength=size, finishTime=finished / 1000),
    ]


def lossy_click():
    """A trace and a connection: a click asks for 5 kB, whose third segment comes 82 ms after the last."""
    click = {**span("EventDispatch", 99, 2), "args": {"data": {"type": "click"}}}
    mark = {"ph": "I", "name": "shown", "cat": "blink.user_timing", "ts": 274_000, "pid": 1, "tid": 1}
    tasks = [span("RunTask", start, length) for start, length in ((99, 2.5), (187.5, 1), (272.5, 2))]
    events = request("http://10.0.0.2/rows", 100, 124, 187, 272, 5000)
    connection = Connection(40001).open(103).get(124.1, "/rows").receive(184, 5000, lost=2).resend(270, 2000)
    return trace(naming("thread", "CrRendererMain"), click, mark, *tasks, *events), connection
