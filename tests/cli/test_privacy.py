"""What a saved file keeps for the Firefox Profiler to protect an upload, and what stripping removes."""

import json

import tap
from cli import ask, costs, naming, run, span, trace

STRIP = ("--strip-urls", "--strip-paths")
PUBLIC, PRIVATE = 11, 2**33 + 22
MACHINE = {"oscpu": "Linux x86_64", "CPUName": "Some CPU", "logicalCPUs": 8, "toolkit": "gtk"}
PAGES = [
    {"tabID": 1, "innerWindowID": PUBLIC, "url": "https://shop.test/", "embedderInnerWindowID": 0,
     "isPrivateBrowsing": False},
    {"tabID": 2, "innerWindowID": PRIVATE, "url": "https://clinic.test/", "embedderInnerWindowID": PUBLIC,
     "isPrivateBrowsing": True},
]


def table(columns, *rows):
    return {"schema": {name: i for i, name in enumerate(columns.split())}, "data": rows}


def browser(channel="release", number=int):
    """A raw profile in which one function runs once for a public window and twice for a private one."""

    def process(pid, pages, **marks):
        thread = {
            "name": "GeckoMain", "pid": number(pid), "tid": number(pid), **marks,
            "stringTable": ["0x1234", "work (https://cdn.test/a.js:1:2)", "paint", "note"],
            "frameTable": table("location innerWindowID category subcategory", [0, 0, None, None],
                                [1, number(PUBLIC), 1, 2], [1, number(PRIVATE), 1, 2], [2, 0, 0, 0]),
            "stackTable": table("prefix frame", [None, 0], [0, 1], [0, 2], [2, 3]),
            "samples": table("stack time", [1, 1], [2, 2], [3, 3]),
            "markers": table("name startTime phase data", [3, 1, 0, {"innerWindowID": PRIVATE}],
                             [3, 2, 0, {"type": "Text", "name": number(2), "innerWindowID": PRIVATE}]),
        }
        meta = {
            "version": 34, "interval": 1, "startTime": 1700000000000.5, "updateChannel": channel, **MACHINE,
            "categories": [{"name": "Other", "subcategories": ["Other"]},
                           {"name": "JavaScript", "subcategories": ["Other", "Parsing", "Baseline"]}],
            "markerSchema": [{"name": "Text", "data": [{"key": "name", "format": "unique-string"}]}],
        }
        library = {"start": number(4096), "end": number(2**47), "offset": number(16), "name": "app", "path": "/x/app"}
        return {"meta": meta, "libs": [library], "pages": pages, "threads": [thread]}

    child = process(20, PAGES, isPrivateBrowsing=True, userContextId=3)
    return json.dumps({**process(10, PAGES[:1]), "processes": [child]})


def save(text, *options):
    return run("convert", "-", "--no-symbols", *options, "-o", "-", stdin=text).stdout


def count_private_samples(saved, thread):
    """Count as the Firefox Profiler does: a sample is private if any of its frames is."""
    stacks, windows = saved["shared"]["stackTable"], saved["shared"]["frameTable"]["innerWindowID"]
    is_private = []
    for frame, prefix in zip(stacks["frame"], stacks["prefix"], strict=True):
        is_private.append(windows[frame] == PRIVATE or (prefix is not None and is_private[prefix]))
    return sum(is_private[stack] for stack in thread["samples"]["stack"])


def assert_marks_are_kept(text):
    saved = json.loads(text)
    assert saved["meta"]["updateChannel"] == "release"
    assert saved["meta"].items() >= MACHINE.items()
    assert [{**page, "url": ""} for page in saved["pages"]] == [{**page, "url": ""} for page in PAGES]

    threads = [thread for thread in saved["threads"] if thread["name"] == "GeckoMain"]
    marks = [(thread.get("isPrivateBrowsing"), thread.get("userContextId")) for thread in threads]
    assert marks[:2] == [(None, None), (True, 3)]
    for thread in threads:
        assert count_private_samples(saved, thread) == 2
        assert [payload["innerWindowID"] for payload in thread["markers"]["data"]] == [PRIVATE] * 2
    return saved


def test_private_marks_survive_saving_and_edits(folder):
    processed = json.loads(save(browser()))
    del processed["backdraft"]
    edits = ((), ("--labels", "firefox"), ("--range", "0..9"), ("--frames", "js"), ("--merge", "paint"), STRIP)

    for text in (browser(), json.dumps(processed), save(browser())):
        assert json.loads(save(text))["pages"] == PAGES
        assert_marks_are_kept(save(text, "--merge", "work"))
        for options in edits:
            saved = assert_marks_are_kept(save(save(text, *options)))
            frames, categories = saved["shared"]["frameTable"], saved["meta"]["categories"]
            pairs = zip(frames["category"], frames["subcategory"], strict=True)
            assert {categories[c]["subcategories"][s] for c, s in pairs if s} == {"Baseline"}, options
            assert saved["meta"]["startTime"] == 1700000000000.5

    for name, text in {"stacks": "a 1\n", "nightly": browser("nightly"), "release": browser()}.items():
        (folder / name).write_text(text)
    inputs = (folder / "stacks", folder / "nightly", folder / "release", folder / "nightly")
    assert_marks_are_kept(run("convert", *inputs, "--metric", "samples", "-o", "-").stdout)


def test_windows_do_not_split_a_function():
    for text in (browser(), save(browser()), save(browser(), "--merge", "app+0x243")):
        assert costs("-", "--metric", "samples", stdin=text)["work"] == (4, 6)


def test_whole_numbers_may_be_written_as_fractions():
    assert save(browser(number=float)) == save(browser())
    assert ask("markers", "-", stdin=browser(number=float)) == ask("markers", "-", stdin=browser())


def test_a_null_frame_is_an_unknown_one():
    saved = json.loads(save("a;b 1\n"))
    del saved["backdraft"]
    saved["shared"]["stackTable"] = {"frame": [0, 1, None], "prefix": [None, 0, 0]}
    assert costs("-", "--metric", "samples", stdin=json.dumps(saved)) == {"a": (0, 1), "b": (1, 1)}
    saved["threads"][0]["samples"]["stack"] = [2]
    assert costs("-", "--metric", "samples", stdin=json.dumps(saved)) == {"a": (0, 1), "(unknown)": (1, 1)}


def test_stripping_a_trace_leaves_no_title_picture_or_last_part():
    labels = {"ph": "M", "name": "process_labels", "tid": 1, "args": {"labels": "hush"}}
    events = trace(
        naming("process", "Renderer"), naming("thread", "CrRendererMain"), {**labels, "pid": 1},
        {**labels, "pid": 2}, span("other", 0, 9, pid=2), span("RunTask", 0, 9),
        {**span("EvaluateScript", 1, 2), "cat": "devtools.timeline", "args": {"data": {"url": "https://a.test/hushed"}}},
        {"ph": "O", "name": "Screenshot", "id": "0x1", "pid": 1, "tid": 1, "ts": 6000, "args": {"snapshot": "hush"}},
    )
    assert "EvaluateScript hushed" in save(events)
    for text in (events, save(events)):
        for options in ((), ("--range", "5..8")):
            stripped = save(text, "--strip-urls", *options)
            assert "RunTask" in stripped and "hush" not in stripped and "Screenshot" not in stripped

    # The cut drops the event that has the URL, but keeps the task that is named after it.
    cut = save(events, "--range", "5..8")
    assert "EvaluateScript hushed" in cut and "a.test" not in cut
    assert "hush" not in save(cut, "--strip-urls")
    assert "hush" not in save(save(cut, "--range", "1..2"), "--strip-urls")


tap.main()
