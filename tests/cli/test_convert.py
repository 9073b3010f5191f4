"""Saving, converting and batches."""

import gzip
import hashlib
import json
import os
import re
import resource
import signal
import subprocess

import tap
from cli import EXAMPLES, FIXTURES, PROGRAM, ask, costs, refusal, run, span, trace

STACKS = "main;parse;lex 50\nmain;parse 10\nmain;draw 30.5\n"
RECORDINGS = (
    EXAMPLES / "firefox-gc.json.gz",
    EXAMPLES / "chromium-click.json.gz",
    EXAMPLES / "go-wordcount.pprof",
    FIXTURES / "firefox-seats.json.gz",
)
QUESTIONS = (("markers",), ("markers", "--network"), ("gc",), ("jank",), ("objectives",))


def put(path, text=STACKS):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file())


def answers(path):
    info = ask("info", path)
    del info["format"]
    found = [info, *(ask("top", path, "--metric", m["id"], "-n", 0) for m in info["metrics"])]
    if info["has_time"]:
        found += [ask(command, path, *options) for command, *options in QUESTIONS]
        for objective in found[-1]["objectives"][:3]:
            found.append(ask("backtrack", path, "--objective", objective["name"]))
    return json.loads(json.dumps(found).replace(str(path), "FILE").replace(path.name, "FILE"))


def test_a_saved_file_answers_as_its_recording_and_saves_the_same_again(folder):
    for recording in RECORDINGS:
        run("convert", recording, "-o", folder / "saved.json")
        run("convert", folder / "saved.json", "-o", folder / "again.json")
        expected = answers(recording)
        assert answers(folder / "saved.json") == expected, recording
        assert answers(folder / "again.json") == expected, recording


def test_files_of_every_version_keep_their_answers(folder):
    """The values are those of the recordings. A step "*key" takes that key of each row."""
    for old in FIXTURES.glob("saved-v1*.json.gz"):
        run("convert", old, "-o", folder / old.name)

    for question in json.loads((FIXTURES / "saved-v1.expected.json").read_text()):
        command, *options = question["words"]
        name = question["file"]
        for path in (FIXTURES / name, FIXTURES / name.replace("v1", "v2"), folder / name):
            answer = ask(command, path, *options)
            for step in question["path"]:
                answer = [row[step[1:]] for row in answer] if str(step)[0] == "*" else answer[step]
            assert answer == question["value"], (path, question)


def test_saved_heaps_packets_and_activity_keep_their_answers():
    heap = ask("heap", FIXTURES / "saved-v2-heap.json.gz", "--retainers", "Entry")
    assert [(row["name"], row["count"], row["retained"]) for row in heap["paths"]] == [("app.cache → Entry", 3, 3030)]

    packets = ask("markers", FIXTURES / "saved-v2-packets.json.gz", "--network")["requests"][0]["packets"]
    assert (packets["bytes_down"], packets["retransmissions"], packets["parts_ms"]["stall"]) == (5000, 1, 82)

    click = FIXTURES / "saved-v2-activity.json.gz"
    top = ask("top", click)
    assert (top["metric"], top["total"], top["functions"][0]["name"]) == ("activity", 206292000, "spin")
    segments = ask("backtrack", click, "--objective", "seats-shown")["segments"]
    assert {row["evidence"] for row in segments} == {"recorded", "script-url", "candidates-agree"}


def test_a_key_that_cannot_be_trusted_gives_way_to_the_firefox_tables():
    recording = FIXTURES / "firefox-seats.json.gz"
    text = run("convert", recording, "-o", "-").stdout
    total = ask("top", recording)["total"]
    changes = (
        ("newer release", lambda saved: saved["backdraft"].update(version=3, threads="other")),
        ("was changed", lambda saved: saved["meta"].update(preprocessedProfileVersion=61)),
        ("was changed", lambda saved: saved["backdraft"]["threads"].pop()),
        ("was changed", lambda saved: saved["backdraft"]["tasks"]["name"].pop()),
    )
    for warning, change in changes:
        saved = json.loads(text)
        change(saved)
        top = ask("top", "-", stdin=json.dumps(saved))
        assert top["total"] == total
        assert any(warning in sentence for sentence in top["warnings"]), top["warnings"]

    sorted_keys = json.dumps(json.loads(text), sort_keys=True, indent=1)
    assert ask("objectives", "-", stdin=sorted_keys) == ask("objectives", recording)


def test_bytes_depend_on_neither_threads_nor_compression(folder):
    recording = EXAMPLES / "firefox-page.json.gz"
    for name in ("a.json", "a.pb", "a.speedscope.json", "a.folded"):
        run("convert", recording, "-o", folder / name, env={"BACKDRAFT_THREADS": "1"})
        for suffix in (".gz", ".zst"):
            for threads in "17":
                out = folder / f"{threads}{name}{suffix}"
                run("convert", recording, "-o", out, env={"BACKDRAFT_THREADS": threads})
            assert out.read_bytes() == (folder / f"1{name}{suffix}").read_bytes()
            assert ask("top", out)["total"] == ask("top", recording)["total"]
        assert gzip.decompress((folder / f"7{name}.gz").read_bytes()) == (folder / name).read_bytes()


def test_it_says_what_is_lost():
    spans = trace(span("a;b", 0, 2), span("# c", 2, 1, tid=2))
    done = run("convert", "-", "--to", "folded", "-o", "-", stdin=spans)
    assert done.stdout == "a:b 2000000\n_# c 1000000\n"
    assert "threads; time stamps" in done.stderr
    assert run("convert", "-", "--to", "folded", "-o", "-", stdin=STACKS).stderr == ""
    assert run("convert", "-", "-o", "-", stdin=spans).stderr == ""


def test_a_full_disk_leaves_the_older_file(folder):
    old = put(folder / "out.json", "old")
    done = subprocess.run(
        [PROGRAM, "convert", EXAMPLES / "firefox-page.json.gz", "-o", old],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        check=False,
    )
    assert done.returncode == 3 and b"out.json" in done.stderr, done.stderr
    assert old.read_text() == "old" and os.listdir(folder) == ["out.json"]
    assert "No space" in refusal("convert", "-", "-o", "/dev/full", stdin=STACKS, status=3)


def test_an_interrupt_leaves_the_older_file(folder):
    old = put(folder / "out.json", "old")
    with subprocess.Popen(
        [PROGRAM, "convert", "-", "-o", old],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        # More than a pipe holds: once it is taken, the output is open.
        child.stdin.write(STACKS.encode() * 10_000)
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        assert child.wait() == -signal.SIGINT
    assert old.read_text() == "old" and os.listdir(folder) == ["out.json"]


def test_an_unwritable_folder_leaves_the_older_file(folder):
    old = put(folder / "locked" / "out.json", "old")
    # In a user namespace without a mapping, root has no more rights than any owner.
    prefix = ["unshare", "--user"] if os.geteuid() == 0 else []
    if prefix and subprocess.run("unshare --user true", shell=True, check=False).returncode != 0:
        raise tap.Skip("root may write anywhere")
    old.parent.chmod(0o555)
    command = [*prefix, PROGRAM, "convert", "-", "-o", old]
    done = subprocess.run(command, input=STACKS, capture_output=True, text=True, check=False)
    old.parent.chmod(0o755)
    assert done.returncode == 3 and "Permission denied" in done.stderr, done.stderr
    assert old.read_text() == "old" and os.listdir(old.parent) == ["out.json"]


def test_outputs_that_cannot_be_are_refused(folder):
    source = put(folder / "a.folded")
    (folder / "link").symlink_to(source)
    assert "also an input" in refusal("convert", source, "-o", folder / "link", status=3)
    assert "missing" in refusal("convert", source, "-o", folder / "missing" / "a.json", status=3)
    assert "--out-dir" in refusal("convert", source)
    assert "also an input" in refusal("convert", folder, "--out-dir", folder)
    done = run("convert", source, "--to", "folded", "--out-dir", folder, status=3)
    assert "also an input" in done.stderr and source.read_text() == STACKS


def test_a_batch_goes_on_past_a_bad_file_and_skips_what_is_done(folder):
    good = put(folder / "in" / "a.folded")
    put(folder / "in" / "deep" / "b.txt")
    put(folder / "in" / "perf-1.map", "no profile")
    bad = put(folder / "in" / "bad.json", '{"traceEvents": [nonsense')
    out = folder / "in" / "out"
    words = ("convert", folder / "in", "--out-dir", out)

    done = run(*words, status=3)
    assert done.stdout == "Converted: 2, up to date: 0, failed: 1\n" and "bad.json" in done.stderr
    assert listing(out) == ["a.json.gz", "deep/b.json.gz"]
    assert costs(out / "a.json.gz") == costs(good)

    bad.unlink()
    assert "Converted: 0, up to date: 2" in run(*words, "--jobs", 1).stdout
    put(good, "other 1\n")
    assert "Converted: 1, up to date: 1" in run(*words).stdout
    (out / "a.json.gz").unlink()
    assert "Converted: 1, up to date: 1" in run(*words).stdout
    assert "Converted: 2" in run(*words, "--force").stdout

    symbols = put(folder / "symbols" / "a.sym", "").parent
    assert "Converted: 2" in run(*words, "--symbols", symbols).stdout
    assert "Converted: 0" in run(*words, "--symbols", symbols).stdout
    put(symbols / "b.sym", "")
    assert "Converted: 2" in run(*words, "--symbols", symbols).stdout


def test_a_batch_replaces_only_what_a_batch_wrote(folder):
    source, out = put(folder / "run.folded"), folder / "out"
    output = put(out / "run.json.gz", "the only copy")

    def assert_kept():
        before = output.read_bytes()
        done = run("convert", source, "--out-dir", out, "--force", status=3)
        assert "no batch wrote" in done.stderr and output.read_bytes() == before

    assert_kept()
    output.unlink()
    run("convert", source, "--out-dir", out)

    # Its outputs are known by their bytes, wherever the folder goes.
    out = out.rename(folder / "moved")
    output = out / output.name
    os.utime(output, (1, 1))
    run("convert", put(source, "other 1\n"), "--out-dir", out)
    assert list(costs(output)) == ["other"]

    status = output.stat()
    output.write_bytes(output.read_bytes()[::-1])
    os.utime(output, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert_kept()


def test_a_damaged_line_of_the_batch_record_vouches_for_nothing(folder):
    source, out = put(folder / os.fsdecode(b"run [\xff].folded")), folder / "out"
    record, output = out / ".backdraft-batch", out / f"{source.stem}.json.gz"
    run("convert", source, "--out-dir", out)
    line = record.read_text()
    assert json.loads(line)["output"] == "run%20%5B%FF%5D.json.gz"
    assert json.loads(line)["sha256"] == hashlib.sha256(output.read_bytes()).hexdigest()

    other_name = line.replace("run%20", "walk%20")
    record.write_text(f'{other_name}{{"output":7,"sha256":{{}}}}\n{{"origin":null}}\n{{"a":{"[" * 10**6}\n{line[:-3]}')
    run("convert", source, "--out-dir", out, "--force", status=3)

    output.unlink()
    record.write_text(line[:-3])
    run("convert", source, "--out-dir", out)
    assert "up to date: 1" in run("convert", source, "--out-dir", out).stdout


def test_a_batch_takes_profiles_by_their_content_and_names_the_rest(folder):
    put(folder / "in" / "node_trace.1.log", trace(span("f", 0, 1)))
    for name in "stacks.map", ".hidden", ".cache/a.folded":
        put(folder / "in" / name)
    put(folder / "in" / "notes.folded", "These are no stacks.\n")
    put(folder / "in" / "a.json.syms.json", '{"string_table": [], "data": []}')
    (folder / "in" / "loop").symlink_to(".")
    os.mkfifo(folder / "in" / "pipe")

    done = run("convert", folder / "in", "--out-dir", folder / "out")
    assert done.stdout == "Converted: 3, up to date: 0, failed: 0\n"
    assert listing(folder / "out") == ["node_trace.1.log.json.gz", "stacks.map.json.gz"]
    passed_over = re.findall(r"/in/(\S+) was passed over", done.stderr)
    assert passed_over == [".cache", "a.json.syms.json", "loop", "notes.folded", "pipe"]
    run("convert", folder / "in" / "notes.folded", "--out-dir", folder / "out", status=3)


def test_a_link_to_a_file_that_is_not_there_yet_is_followed(folder):
    source = put(folder / "store" / "a.folded")
    (folder / "latest.json").symlink_to("store/current")
    (folder / "store" / "current").symlink_to("today.json")
    run("convert", source, "-o", folder / "latest.json")
    assert (folder / "latest.json").is_symlink() and (folder / "store" / "current").is_symlink()
    assert costs(folder / "store" / "today.json") == costs(source)

    (folder / "lost.json").symlink_to(folder / "absent" / "a.json")
    assert "lost.json" in refusal("convert", source, "-o", folder / "lost.json", status=3)
    assert (folder / "lost.json").is_symlink()


def test_no_two_inputs_of_a_batch_share_an_output(folder):
    names = ("x/run.folded", "y/run.folded", "x/run.txt")
    inputs = [put(folder / name, f"f{i} 1\n") for i, name in enumerate(names)]
    run("convert", *inputs, inputs[0], "--out-dir", folder / "out")
    found = sorted(name for out in listing(folder / "out") for name in costs(folder / "out" / out))
    assert found == ["f0", "f1", "f2"]


tap.main()
