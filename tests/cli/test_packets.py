"""What a packet capture adds to a trace's requests. Each capture is written out in the test."""

import gzip
import json
import random
import struct

import tap
from cli import ask, refusal, run, span, trace
from packets import COOKED, COOKED_2, DATE_MS, LOOPBACK, RAW, SYN, Connection, capture, lossy_click, request

URL = "http://10.0.0.2/rows"
SECURE = "https://shop.test/rows"
LOSSY_PARTS = {"connecting": 20, "round_trip": 20, "server": 39.9, "shared": 0, "transfer": 4, "stall": 82, "browser": 7.1}


def write(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def join(folder, events, *connections, **form):
    path = write(folder, "capture", capture(*connections, **form))
    text = events if isinstance(events, str) else trace(span("idle", 1, 900), *events)
    return ask("markers", "-", "--network", "--join", path, stdin=text)


def packets_of(*arguments, **form):
    return join(*arguments, **form)["requests"][0]["packets"]


def codes(answer):
    return [diagnostic["code"] for diagnostic in answer["diagnostics"]]


def hello(name):
    size = len(name)
    return b"\x16\x03\x01" + b"\xaa" * 50 + struct.pack("!HHHBH", 0, size + 5, size + 3, 0, size) + name.encode()


def secure(port, start, name="shop.test"):
    """A connection whose handshake of TLS ends 40.1 ms after its start."""
    connection = Connection(port, server_port=443).open(start)
    return connection.send(start + 20.1, hello(name)).receive(start + 40.1, 800).send(start + 40.2, b"\x14" * 80)


def test_a_request_splits_into_its_parts(folder):
    answer = join(folder, *lossy_click())
    assert codes(answer) == [] and answer["requests"][0]["connection"] == "own"
    assert answer["requests"][0]["packets"] == {
        "shared": False,
        "server_wait_ms": 59.9,
        "bytes_down": 5000,
        "retransmissions": 1,
        "client_retransmissions": 0,
        "handshake_rtt_ms": 20,
        "rtt_ms": 20,
        "client_port": 40001,
        "parts_ms": LOSSY_PARTS,
    }
    assert "packets" not in ask("markers", "-", "--network", stdin=lossy_click()[0])["requests"][0]


def test_every_form_of_capture_gives_the_same(folder):
    forms = [{"link": link} for link in (RAW, COOKED, COOKED_2, LOOPBACK)]
    for form in [*forms, {"order": ">"}, {"snap": 96}, {"pcapng": True}, {"pcapng": True, "order": ">"}]:
        assert packets_of(folder, *lossy_click(), **form)["parts_ms"] == LOSSY_PARTS, form

    text, connection = lossy_click()
    packed = gzip.compress(capture(connection))
    piped = ask("markers", write(folder, "trace.json", text), "--network", "--join", "-", stdin=packed)
    assert piped["requests"][0]["packets"]["parts_ms"] == LOSSY_PARTS


def test_ipv6_and_sequence_numbers_that_wrap(folder):
    connection = Connection(40001, "fd00::2", first_sequence=2**32 - 2500).open(103).get(124.1, "/rows")
    connection.receive(184, 5000, lost=2).resend(270, 2000)
    events = request("http://[fd00::2]/rows", 100, 124, 187, 272, 5000)
    assert packets_of(folder, events, connection)["parts_ms"] == LOSSY_PARTS


def test_the_path_says_what_the_loss_cost(folder):
    text, connection = lossy_click()
    words = "backtrack", "-", "--objective", "shown", "--join", write(folder, "capture", capture(connection))
    answer = run(*words, stdin=text).stdout
    assert "82.0 ms were lost to one retransmission." in answer and "Server’s wait 39.9 ms" in answer

    (segment,) = (row for row in ask(*words, stdin=text)["segments"] if row["kind"] == "network")
    assert segment["packets"]["parts_ms"] == {**LOSSY_PARTS, "browser": 6.1}
    assert round(sum(segment["packets"]["parts_ms"].values()), 6) == segment["duration_ms"]


def test_the_advice_is_for_the_largest_part(folder):
    def advice(*words):
        words = "render", "-", "--view", "backtrack", "--objective", "shown", "--format", "svg", "-o", "-", *words
        return run(*words, stdin=text).stdout

    text, lossy = lossy_click()
    slow = Connection(40001).open(103).get(124.1, "/rows").receive(184, 2000).receive(268, 3000)
    assert "sooner, or have it answered faster" in advice()
    assert "were lost. That saves up to 82.0 ms." in advice("--join", write(folder, "lossy", capture(lossy)))
    assert "or have it sent faster. That saves up to 86.0 ms." in advice("--join", write(folder, "slow", capture(slow)))


def test_only_a_needed_retransmission_stalls(folder):
    def figures(respond):
        connection = Connection(40001).open(103).get(124.1, "/rows")
        respond(connection)
        got = packets_of(folder, request(URL, 100, 124, 187, 300, 5000), connection)
        assert got["bytes_down"] == 5000
        return got["retransmissions"], got["parts_ms"]["stall"]

    def acknowledge(connection, time, position, **fields):
        return connection.add(time, 0, connection.sent[0], acked=position, **fields)

    # Dropped after the capture saw it.
    assert figures(lambda c: acknowledge(c.receive(184, 5000), 188.1, 2000).resend(230, 2000)) == (1, 42)
    # Acknowledged before it came again, or reported as a duplicate afterwards.
    assert figures(lambda c: acknowledge(c.receive(184, 5000), 188.1, 5000).resend(230, 4000)) == (1, 0)
    assert figures(lambda c: acknowledge(c.receive(184, 5000).resend(230, 4000), 231, 5000, sack=(4000, 5000))) == (1, 0)
    # Overtaken; missed by the capture alone; and a slow body.
    assert figures(lambda c: c.receive(184, 5000, lost=3).resend(189, 3000, stamp=187)) == (0, 0)
    assert figures(lambda c: acknowledge(c.receive(184, 5000, lost=0), 189, 5000)) == (0, 0)
    assert figures(lambda c: c.receive(184, 2000).receive(290, 3000)) == (0, 0)


def test_a_packet_that_two_interfaces_show_counts_once(folder):
    text, connection = lossy_click()
    connection.packets += [(time + 0.02, packet) for time, packet in connection.packets]
    got = packets_of(folder, text, connection)
    assert (got["retransmissions"], got["client_retransmissions"], got["parts_ms"]["stall"]) == (1, 0, 82)


def test_a_lost_request_or_syn_is_not_the_servers_wait(folder):
    connection = Connection(40001).add(101, 0, -1, flags=SYN).open(301).get(321.1, "/rows")
    connection.add(521.1, 0, 0, b"GET /rows HTTP/1.1\r\n\r\n").receive(551.1, 500)
    got = packets_of(folder, request(URL, 100, 321, 552, 553, 500), connection)
    assert (got["client_retransmissions"], got["handshake_rtt_ms"], got["server_wait_ms"]) == (2, 20, 30)
    assert (got["parts_ms"]["stall"], got["parts_ms"]["server"]) == (400, 10)


def test_a_lost_last_segment_is_known_by_its_traces(folder):
    def parts(leave_trace):
        connection = Connection(40001).open(50).get(100.1, "/rows")
        connection.add(120.1, 1, 0, acked=connection.sent[0])
        leave_trace(connection)
        got = packets_of(folder, request(URL, 100, 100, 371, 372, 500), connection.receive(370.1, 500))
        return got["retransmissions"], got["parts_ms"]["server"], got["parts_ms"]["stall"]

    assert parts(lambda connection: None) == (0, 250, 0)
    assert parts(lambda connection: connection.skip_id(1)) == (1, 10, 240)
    assert parts(lambda connection: connection.add(340, 1, 500, acked=connection.sent[0])) == (1, 10, 240)


def test_a_full_window_is_the_browsers_delay(folder):
    connection = Connection(40001).open(50).get(100.1, "/rows").receive(130.1, 1000)
    connection.add(131, 0, connection.sent[0], acked=1000, window=0).add(231, 0, connection.sent[0], acked=1000)
    parts = packets_of(folder, request(URL, 100, 100, 131, 252, 2000), connection.receive(251, 1000))["parts_ms"]
    assert (parts["browser"], parts["transfer"]) == (102.1, 20.9)


def test_session_tickets_are_not_the_response(folder):
    connection = secure(40001, 101).send(142.1).receive(162, 574).receive(200.1, 1022)
    for first_byte in 202, 163:
        got = packets_of(folder, request(SECURE, 100, 142, first_byte, 203, 1000), connection)
        assert (got["server_wait_ms"], got["bytes_down"], got["parts_ms"]["connecting"]) == (58, 1022, 40.1)


def test_waiting_for_another_request_to_end_is_not_connecting(folder):
    connection = Connection(40001).open(103).get(124.1, "/rows").receive(150, 500).get(152.1, "/next").receive(180, 500)
    events = [*request(URL, 100, 124, 151, 151.5, 500), *request("http://10.0.0.2/next", 101, 152, 181, 182, 500)]
    assert [row["packets"]["parts_ms"]["connecting"] for row in join(folder, events, connection)["requests"]] == [20, 0]


def test_without_a_handshake_the_round_trip_is_unknown(folder):
    connection = Connection(40001).get(124.1, "/rows").receive(184, 500)
    got = packets_of(folder, request(URL, 100, 124, 187, 188, 500), connection)
    assert (got["rtt_ms"], got["handshake_rtt_ms"], got["parts_ms"]["server"]) == (None, None, 59.9)


def test_a_shared_connection_has_no_wait_or_bytes_of_one_request(folder):
    events = [e for n in (0, 1) for e in request(f"{SECURE}{n}", 100, 150 + n, 200 + n, 210, 400, protocol="h2")]
    answer = join(folder, events, secure(40001, 50).send(150.1).send(151.1).receive(199, 900))
    for row in answer["requests"]:
        assert row["connection"] == "shared" and row["packets"]["handshake_rtt_ms"] == 20
        assert row["packets"]["server_wait_ms"] is None and row["packets"]["bytes_down"] is None


def test_on_a_shared_connection_only_silence_is_the_servers_wait(folder):
    connection = secure(40001, 50).send(150.1).receive(200.1, 50_000).receive(260.1, 500)
    parts = packets_of(folder, request(SECURE, 100, 150, 261, 262, 400, protocol="h2"), connection)["parts_ms"]
    assert (parts["round_trip"], parts["server"], parts["shared"]) == (20, 30, 60)


def test_two_connections_that_fit_are_no_match_until_evidence_excludes_one(folder):
    def carrier(*rivals):
        own = secure(40001, 50).send(150.05).receive(199, 1022)
        answer = join(folder, request(SECURE, 100, 150, 201, 202, 1000), own, *rivals)
        row = answer["requests"][0]
        return row["connection"], row["packets"] and row["packets"]["client_port"], codes(answer)

    assert carrier(secure(40002, 51).send(150.1).receive(198, 1022)) == ("several", None, ["capture-ambiguous"])
    assert carrier(secure(40002, 51, "other.test").send(150.01).receive(198, 1022)) == ("own", 40001, [])
    assert carrier(secure(40002, 51).send(150.01).receive(198, 300)) == ("own", 40001, [])
    assert carrier(secure(40002, 51).send(150.01).receive(205, 1022)) == ("own", 40001, [])
    assert carrier(secure(40002, 51).send(149.99).receive(198, 1022)) == ("own", 40001, [])


def test_like_requests_in_a_burst_never_get_another_ones_packets(folder):
    for seed in range(12):
        dice = random.Random(seed)
        connections = [secure(40000 + n, 10 + n) for n in range(6)]
        events, ports, sent = [], {}, 100
        for _ in range(4):
            for connection in dice.sample(connections, 6):
                url, wait = f"{SECURE}{len(ports)}", dice.uniform(21, 23)
                ports[url] = connection.ends[0][1]
                connection.send(sent + 0.03).receive(sent + wait, 1022)
                events += request(url, 90, sent, sent + wait + 5, sent + wait + 6, 1000, sending=dice.uniform(0.05, 3))
                sent += dice.uniform(0.06, 0.4)
            sent += 35

        rows = join(folder, events, *connections)["requests"]
        assert {row["url"]: row["packets"]["client_port"] for row in rows} == ports, seed
        assert all(abs(sum(row["packets"]["parts_ms"].values()) - row["duration_ms"]) < 1e-6 for row in rows)


def test_a_capture_that_does_not_fit_says_why(folder):
    def why(events, *connections, **form):
        answer = join(folder, events, *connections, **form)
        assert all(row.get("packets") is None for row in answer["requests"])
        return codes(answer)

    text, connection = lossy_click()
    other_page = Connection(40001).open(103).get(124.1, "/other").receive(184, 5000).add(400, 0, 0)
    at_server = Connection(40001).add(113, 0, -1, flags=SYN).add(113.01, 1, -1, flags=SYN | 16).add(133, 0, 0)
    assert why(text, connection, shift=-60_000) == ["capture-too-early"]
    assert why(text, connection, shift=60_000) == ["capture-too-late"]
    assert why(text, other_page) == why(text) == ["capture-unmatched"]
    assert why(text, at_server.get(134.1, "/rows").receive(174, 5000)) == ["capture-at-server"]
    assert why(text, Connection(40001).open(103).get(124.1, "/rows").receive(184, 2000)) == ["capture-unmatched"]
    assert why(request(SECURE, 100, 124, 187, 272, 5000, protocol="h3"), connection) == ["capture-udp"]
    assert why(request(URL, 100, 124, 187, 272, 5000, fromCache=True), connection) == ["capture-without-requests"]


def test_firefox_stamps_a_request_after_it_has_left(folder):
    times = {"requestStart": 124.5, "responseStart": 187, "responseEnd": 272}
    payload = {"type": "Network", "id": 1, "status": "STATUS_STOP", "URI": URL, "count": 4800, **times}
    columns = {key: i for i, key in enumerate(["name", "startTime", "endTime", "phase", "category", "data"])}
    markers = {"schema": columns, "data": [[0, 100, 273, 1, 0, {**payload, "httpVersion": "http/1.1"}]]}
    thread = {"name": "GeckoMain", "pid": 1, "tid": 1, "stringTable": ["Load 1"], "markers": markers}
    meta = {"version": 34, "interval": 1, "startTime": DATE_MS, "categories": [{"name": "Other"}]}
    text = json.dumps({"meta": meta, "libs": [], "threads": [thread], "processes": []})
    assert packets_of(folder, text, lossy_click()[1])["parts_ms"] == LOSSY_PARTS


def test_the_chart_has_a_lane_of_packets(folder):
    text, connection = lossy_click()
    words = "render", "-", "--view", "chart", "--format", "svg", "-o", "-"
    joined = run(*words, "--join", write(folder, "capture", capture(connection)), stdin=text).stdout
    assert "Stall after a loss" in joined and "Packets" not in run(*words, stdin=text).stdout


def test_bad_captures(folder):
    text, connection = lossy_click()
    whole = capture(connection, Connection(40002).open(400))

    def refuse(content):
        return refusal("markers", "-", "--join", write(folder, "bad.pcap", content), stdin=text, status=3)

    assert "bad.pcap: byte 0: " in refuse(whole[:10])
    assert "bad.pcap: packet 1: " in refuse(whole[:32] + b"\xff" * 400)
    assert "bad.pcap: its link type is" in refuse(capture(connection, link=105))
    assert "this is a packet capture" in refusal("top", write(folder, "alone.pcap", whole), status=3)

    answer = ask("markers", "-", "--network", "--join", write(folder, "cut.pcap", whole[:-5]), stdin=text)
    assert codes(answer) == ["capture-cut-short"] and answer["requests"][0]["packets"]["parts_ms"] == LOSSY_PARTS


def test_a_second_capture_adds_to_the_first(folder):
    events = [*request(URL, 100, 124, 187, 188, 500), *request(URL, 500, 524, 587, 588, 500)]
    words = []
    for port, start in (40001, 100), (40002, 500):
        connection = Connection(port).open(start).get(start + 24.1, "/rows").receive(start + 84, 500)
        words += "--join", write(folder, f"{port}.pcap", capture(connection))

    answer = ask("markers", "-", "--network", *words, stdin=trace(*events))
    assert [row["packets"]["client_port"] for row in answer["requests"]] == [40001, 40002] and codes(answer) == []


def test_packets_are_saved_and_their_payload_is_not(folder):
    text, connection = lossy_click()
    pcap, recording = write(folder, "capture", capture(connection)), write(folder, "trace.json", text)

    for edits in [], ["--strip-urls"], ["--range", "0.5..175.2"], [recording]:
        run("convert", recording, pcap, *edits, "-o", folder / "saved.json")
        assert ask("markers", folder / "saved.json", "--network")["requests"][0]["packets"]["parts_ms"] == LOSSY_PARTS
        assert "secret" not in (folder / "saved.json").read_text()
        assert "one retransmission" in run("backtrack", folder / "saved.json", "--objective", "shown").stdout

    run("convert", recording, "-o", folder / "saved.json")
    later = ask("markers", folder / "saved.json", "--network", "--join", pcap)
    assert later["requests"][0]["packets"]["parts_ms"] == LOSSY_PARTS


tap.main()
