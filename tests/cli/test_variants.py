"""A file of each text format, saved in the ways that people save them, gives the same answer."""

import gzip
import json
import re

import cli
import tap

INPUTS = cli.ROOT / "tests" / "fuzz" / "inputs"
LINE_FORMATS = ["folded", "heaptrack", "perf-script"]
JSON_FORMATS = [
    "chrome-trace",
    "cpuprofile",
    "dhat",
    "firefox-processed",
    "firefox-raw",
    "heapprofile",
    "probe",
    "speedscope",
]
MARK = "\ufeff"
CHATTER = "Profiling, press Ctrl+C to stop...\n[ perf record: Woken up 1 times to write data ]\n"


def read(format_name):
    text = (INPUTS / format_name / "seed-1").read_text()
    return json.dumps(json.loads(text), indent=1) + "\n" if format_name in JSON_FORMATS else text


def answer(data):
    """Return the call tree and the warnings."""
    tree = cli.ask("tree", "-", "--no-symbols", stdin=data)
    return tree, tree.pop("warnings")


def assert_same(format_names, **variants):
    for format_name in format_names:
        text = read(format_name)
        expected = answer(text)
        assert expected[0]["total"] > 0, format_name
        for name, change in variants.items():
            assert answer(change(text)) == expected, (format_name, name)


def gzip_members(text):
    return b"".join(gzip.compress(text[i : i + 100].encode()) for i in range(0, len(text), 100))


def test_encodings():
    assert_same(
        LINE_FORMATS + JSON_FORMATS,
        byte_order_mark=lambda text: text.encode("utf-8-sig"),
        powershell=lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        two_marks=lambda text: (MARK + text).encode("utf-16"),
        gzip_members=gzip_members,
        gzip_twice=lambda text: gzip.compress(gzip.compress(text.encode())),
    )


def test_white_space():
    assert_same(
        LINE_FORMATS + JSON_FORMATS,
        crlf=lambda text: text.replace("\n", "\r\n"),
        crlf_twice=lambda text: text.replace("\n", "\r\r\n"),
        blank_lines_around=lambda text: "\n\n" + text + "\n\n",
        trailing_spaces=lambda text: text.replace("\n", " \t \n"),
    )
    assert_same(
        ["folded", "heaptrack"],
        blank_lines=lambda text: text.replace("\n", "\n\n"),
    )
    assert_same(["folded"], tabs=lambda text: re.sub(r" (\d+)$", r"\t\1", text, flags=re.M))
    assert_same(
        ["perf-script"],
        spaces_for_tabs=lambda text: text.expandtabs(),
        tabs_for_spaces=lambda text: re.sub(r" (?=\[\d|[\d.]+:)", "\t", text),
    )


def test_json_layouts():
    def reverse(pairs):
        return dict(reversed(pairs))

    assert_same(
        JSON_FORMATS,
        compact=lambda text: json.dumps(json.loads(text), separators=(",", ":")),
        tabs=lambda text: json.dumps(json.loads(text), indent="\t"),
        sorted_keys=lambda text: json.dumps(json.loads(text), sort_keys=True),
        reversed_keys=lambda text: json.dumps(json.loads(text, object_pairs_hook=reverse)),
    )


def test_decimal_commas():
    assert_same(["perf-script"], commas=lambda text: re.sub(r"(\d)\.(\d+:)", r"\1,\2", text))


def test_joined_files_keep_their_byte_order_marks():
    assert_same(LINE_FORMATS, marks=lambda text: re.sub("^(?=.)", MARK, text, flags=re.M))


def assert_skipped(format_names, n_lines, change):
    for format_name in format_names:
        clean, clean_warnings = answer(read(format_name))
        tree, warnings = answer(change(read(format_name)))
        (warning,) = set(warnings) - set(clean_warnings)
        assert tree == clean and f"{n_lines} line" in warning, (format_name, warning)


def test_chatter_is_skipped_with_a_warning():
    everything = LINE_FORMATS + JSON_FORMATS
    assert_skipped(everything, 2, lambda text: CHATTER + MARK + text)
    assert_skipped(everything, 2, lambda t: (CHATTER + t).replace("\n", "\r\n").encode("utf-16"))
    assert_skipped(everything, 2, lambda text: text + CHATTER)
    assert_skipped(["heaptrack", "perf-script", "dhat"], 400, lambda text: CHATTER * 200 + text)
    assert_skipped(["perf-script"], 2, lambda text: "Error:\n\tadd more memory\n" + text)
    assert_skipped(JSON_FORMATS, 1, lambda text: '{"level":"info"}\n\n  ' + text)


def test_chatter_above_a_key_that_comes_late():
    trace = json.dumps({"notes": "x" * 2000000, "traceEvents": [cli.span("f", 0, 1)]})
    assert answer(CHATTER + trace)[0] == answer(trace)[0]


def test_more_json_below_a_profile_is_no_chatter():
    for format_name in JSON_FORMATS:
        text = read(format_name)
        for rest in CHATTER + text, '"key": 1\n}', "]":
            assert "expected the end" in cli.refusal("top", "-", stdin=text + rest, status=3)


def test_tabs_before_samples_without_call_chains():
    sample = "%16s 7 1.00%d000: 1000 cpu-clock:      55a72e81130a work+0x3a (/bin/dd)\n"
    text = "".join(sample % (name, i) for i, name in enumerate(["mill", "dd", "mill", "dd"]))
    assert answer(text)[0]["total"] == 4
    assert answer(re.sub("^ {8}", "\t", text, flags=re.M)) == answer(text)


def test_a_wrong_suffix_is_ignored(scratch):
    path = scratch / "profile.pb.gz"
    for format_name in LINE_FORMATS + JSON_FORMATS:
        path.write_text(read(format_name))
        tree, _ = answer(path.read_text())
        assert cli.ask("tree", path, "--no-symbols")["total"] == tree["total"], format_name


def test_names_in_any_script_or_in_none():
    for format_name, name in [
        ("folded", "each"),
        ("perf-script", "main"),
        ("heaptrack", "main"),
        ("cpuprofile", "main"),
        ("heapprofile", "main"),
        ("dhat", "Pool"),
    ]:
        text = read(format_name).encode()
        clean = json.dumps(answer(text), ensure_ascii=False)
        assert name in clean, format_name

        # All are four bytes long, because heaptrack states the length.
        for written in ["😀".encode(), "яж".encode(), b"caf\xe9"]:
            shown = written.decode(errors="replace")
            changed = json.dumps(answer(text.replace(name.encode(), written)), ensure_ascii=False)
            assert changed == clean.replace(name, shown), (format_name, shown)


def test_numbers_that_json_lacks_are_text():
    fields = '{"a":NaN,"b":-Infinity ,"c":[1.,01,1e],"d":-0.5E+3}'
    trace = '[{"ph":"I","ts":1,"name":"step","args":%s}]' % fields
    assert cli.ask("markers", "-", stdin=trace)["markers"][0]["fields"] == {
        "a": "NaN",
        "b": "-Infinity",
        "c.0": "1.",
        "c.1": "01",
        "c.2": "1e",
        "d": -500,
    }


def test_a_nul_in_a_payload_does_not_cut_the_saved_file(scratch):
    schema = {"name": 0, "startTime": 1, "endTime": 2, "phase": 3, "category": 4, "data": 5}
    markers = {"schema": schema, "data": [[0, 1, 2, 1, 0, {"type": "Text", "name": "a@b"}]]}
    thread = {"name": "main", "stringTable": ["step"], "markers": markers}
    damaged = json.dumps({"meta": {"version": 30}, "threads": [thread]}).replace("@", "\0")
    saved = scratch / "saved.json"

    cli.run("convert", "-", "-o", saved, stdin=damaged)
    assert json.loads(saved.read_text())["threads"][0]["markers"]["data"][0]["name"] == "a b"


def test_lines_that_end_in_a_bare_cr_are_refused():
    for format_name in LINE_FORMATS:
        data = read(format_name).replace("\n", "\r")
        assert "end in CR" in cli.refusal("top", "-", stdin=data, status=3), format_name
    assert_same(JSON_FORMATS, cr=lambda text: text.replace("\n", "\r"))


def test_utf_32_is_refused_with_its_name():
    for encoding in ["utf-32-le", "utf-32-be"]:
        data = (MARK + "main;parse 3\n").encode(encoding)
        assert "iconv -f UTF-32" in cli.refusal("top", "-", stdin=data, status=3), encoding


tap.main()
