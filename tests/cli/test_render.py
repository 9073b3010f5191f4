"""`render`: each view in each format, its captions, and its refusals."""

import struct
import tempfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

import tap
from cli import EXAMPLES, ask, refusal, run, span, trace

FOLDER = tempfile.TemporaryDirectory()
SVG = "{http://www.w3.org/2000/svg}"
STACKS = "main;parse 30\nmain;draw;blend 10\n"
CLICK = EXAMPLES / "chromium-click.json.gz"


def new_path(name):
    return Path(tempfile.mkdtemp(dir=FOLDER.name)) / name


def save(text, name="stacks.txt"):
    path = new_path(name)
    path.write_text(text, encoding="utf-8")
    return path


def render(suffix, *words):
    path = new_path(f"image.{suffix}")
    run("render", *words, "-o", path, env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
    return path.read_bytes()


def texts(*words):
    """Return {text: (x, y)} for all that the SVG says."""
    root = ElementTree.fromstring(render("svg", *words))
    return {text.text: (int(text.get("x")), int(text.get("y"))) for text in root.iter(f"{SVG}text")}


def png_size(data):
    return struct.unpack(">II", data[16:24])


def png_corner(data):
    """No filter changes the first pixel."""
    return tuple(zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4:], 4)[1:])


def test_each_view_and_format_gives_the_same_bytes_twice():
    objective = ask("objectives", CLICK)["objectives"][0]["name"]
    views = {"flame": [save(STACKS)], "chart": [CLICK], "allocations": [EXAMPLES / "firefox-gc.json.gz"],
             "backtrack": [CLICK, "--objective", objective], "compare": [save(STACKS), save("main;parse 9\n", "b")]}
    for view, words in views.items():
        for suffix, magic in (("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")):
            image = render(suffix, *words, "--view", view, "--height", 400)
            assert image.startswith(magic) and b"/CreationDate" not in image, (view, suffix)
            assert image == render(suffix, *words, "--view", view, "--height", 400), (view, suffix)


def test_boxes_lie_where_their_costs_put_them():
    found = texts(save(STACKS), "--width", 828)
    assert "Flame graph: stacks.txt" in found
    assert found["main"][1] < found["parse"][1] == found["draw"][1] < found["blend"][1]
    assert abs(found["draw"][0] - found["parse"][0] - 600) <= 1

    inverted = texts(save(STACKS), "--invert")
    assert inverted["blend"][1] == inverted["parse"][1] < inverted["draw"][1]


def test_captions_tell_the_query():
    found = texts(save(STACKS), "--focus", "draw", "--title", "Nightly")
    assert "Nightly" in found and "parse" not in found
    assert any(": 10 ·" in text and "draw" in text for text in found), found


def test_a_chart_shows_the_chosen_threads_and_time():
    path = save(trace(span("early", 0, 10), span("late", 20, 10), span("other", 0, 30, tid=2)))
    assert {"early", "late", "other"} <= texts(path, "--view", "chart").keys()
    found = texts(path, "--view", "chart", "--tid", 1, "--range", "15..30")
    assert {"early", "late", "other"} & found.keys() == {"late"}


def test_a_comparison_marks_changes_with_signs():
    before, after = (save(trace(span("grew", 0, a), span("shrank", 500, b)), name)
                     for a, b, name in ((100, 300, "a.json"), (300, 100, "b.json")))
    assert {"+ grew", "− shrank", "Comparison: a.json (A) → b.json (B)"} <= texts(before, after).keys()


def test_names_stay_text():
    name = '</text><script>alert("&amp")</script><b>'
    path = save(trace(span(name, 0, 10), span("a\x01\uffffb", 10, 10)), "<i>.json")
    assert {name, "Flame graph: <i>.json"} <= texts(path).keys()
    assert b"<script" not in render("svg", path)


def test_size_and_theme():
    path = save(STACKS)
    assert png_size(render("png", path, "--width", 500, "--height", 300, "--scale", 2)) == (1000, 600)
    assert max(png_corner(render("png", path, "--dark"))) < 80 < 200 < min(png_corner(render("png", path)))


def test_an_image_that_is_cut_off_says_so():
    deep = save(";".join(f"f{i}" for i in range(1000)) + " 1\n")
    assert png_size(render("png", deep, "--width", 300)) == (300, 4000)
    assert any("goes on" in text for text in texts(deep, "--height", 300))
    assert not any("goes on" in text for text in texts(save(STACKS)))


def test_refusals_leave_the_older_file():
    stacks, output = save(STACKS), save("older", "image.svg")
    for words, reason in ((["--view", "chart"], "no times"), (["--view", "allocations"], "no allocations"),
                          (["--view", "backtrack", "--objective", "x"], ""), (["--view", "compare"], "two files"),
                          (["--drop", "main"], "nothing has a cost"), (["--view", "chart", "--invert"], "--invert"),
                          (["--width", "0"], "--width"), (["--view", "pie"], "flame")):
        assert reason in refusal("render", stacks, *words, "-o", output), words
    assert output.read_text() == "older" and list(output.parent.iterdir()) == [output]
    assert ".svg" in refusal("render", stacks, "-o", new_path("image.gif"))
    assert "also an input" in refusal("render", stacks, "--format", "svg", "-o", stacks, status=3)
    assert "/dev/full" in refusal("render", stacks, "--format", "png", "-o", "/dev/full", status=3)


def test_pipes():
    assert run("render", "-", "--format", "svg", "-o", "-", stdin=STACKS).stdout.rstrip().endswith("</svg>")


tap.main()
