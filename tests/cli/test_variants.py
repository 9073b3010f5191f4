"""A file of each text format, saved in the ways that people save them, gives the same answer."""

import bz2
import gzip
import json
import lzma
import random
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
PREAMBLE = "Profiling, press Ctrl+C to stop...\n[ perf record: Woken up 1 times to write data ]\n"


def read(format_name):
    text = (INPUTS / format_name / "seed-1").read_text()
    return json.dumps(json.loads(text), indent=1) + "\n" if format_name in JSON_FORMATS else text


def answer(data):
    """Return the call tree and the warnings."""
    tree = cli.ask("tree", "-", "--no-symbols", stdin=data)
    del tree["diagnostics"]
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
        utf_32=lambda text: (MARK + text).encode("utf-32-le"),
        xz=lambda text: lzma.compress(text.encode()),
        bzip2=lambda text: bz2.compress(text.encode()),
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


def test_preamble_is_skipped_with_a_warning():
    everything = LINE_FORMATS + JSON_FORMATS
    assert_skipped(everything, 2, lambda text: PREAMBLE + MARK + text)
    assert_skipped(everything, 2, lambda t: (PREAMBLE + t).replace("\n", "\r\n").encode("utf-16"))
    assert_skipped(everything, 2, lambda text: text + PREAMBLE)
    assert_skipped(["heaptrack", "perf-script", "dhat"], 400, lambda text: PREAMBLE * 200 + text)
    assert_skipped(["perf-script"], 2, lambda text: "Error:\n\tadd more memory\n" + text)
    assert_skipped(JSON_FORMATS, 1, lambda text: '{"level":"info"}\n\n  ' + text)


def test_preamble_above_a_key_that_comes_late():
    trace = json.dumps({"notes": "x" * 2000000, "traceEvents": [cli.span("f", 0, 1)]})
    assert answer(PREAMBLE + trace)[0] == answer(trace)[0]


def test_more_json_below_a_profile_is_no_preamble():
    for format_name in JSON_FORMATS:
        text = read(format_name)
        for rest in PREAMBLE + text, '"key": 1\n}', "]":
            assert "expected the end" in cli.refusal("top", "-", stdin=text + rest, status=3)


def test_tabs_before_samples_without_call_chains():
    sample = "%16s 7 1.00%d000: 1000 cpu-clock:      55a72e81130a work+0x3a (/bin/dd)\n"
    text = "".join(sample % (name, i) for i, name in enumerate(["mill", "dd", "mill", "dd"]))
    assert answer(text)[0]["total"] == 4000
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


def test_characters_may_straddle_the_blocks_that_are_read():
    text = "".join(f"main;{'😀' * (i % 7)}f{i % 50} 1\n" for i in range(20000))
    for encoding in "utf-16-le", "utf-16-be", "utf-32-be":
        assert answer((MARK + text).encode(encoding)) == answer(text), encoding
    assert "cut short" in answer((MARK + text).encode("utf-16-le")[:-1])[1][0]


def test_an_encoding_without_a_mark_is_not_guessed():
    for format_name in LINE_FORMATS + JSON_FORMATS:
        for encoding in "utf-16-le", "utf-16-be", "utf-32-le":
            cli.refusal("top", "-", stdin=read(format_name).encode(encoding), status=3)


def test_a_bare_cr_ends_no_line():
    for format_name in LINE_FORMATS:
        cli.refusal("top", "-", stdin=read(format_name).replace("\n", "\r"), status=3)
    assert_same(JSON_FORMATS, cr=lambda text: text.replace("\n", "\r"))


def test_cut_or_damaged_xz_and_bzip2_never_pass_as_whole():
    chance = random.Random(1)
    text = "".join(f"main;f{chance.randrange(50)} 1\n" for _ in range(12000)).encode()
    for compress in lzma.compress, bz2.compress:
        first = compress(text)
        data = first * 2
        assert answer(data) == answer(text * 2)

        for size in len(first) + 3, len(first) + 500, len(data) - 1:
            tree, (warning,) = answer(data[:size])
            assert 0 < tree["total"] <= 24000 and "cut short" in warning, (size, warning)
        assert "stops early" in cli.refusal("top", "-", stdin=data[:30], status=3)

        for place in 500, len(first), len(first) + 500:
            damaged = data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :]
            assert "damaged" in cli.refusal("top", "-", stdin=damaged, status=3), place


tap.main()
