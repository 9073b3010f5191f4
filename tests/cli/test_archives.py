"""zip and tar archives as inputs."""

import gzip
import io
import stat
import tarfile
import tempfile
import warnings
import zipfile
from pathlib import Path

import tap
from cli import EXAMPLES, FIXTURES, ask, costs, refusal, run

FOLDER = tempfile.TemporaryDirectory()
RUNS = [(f"runs/{n}.txt", f"main;work {n}\n") for n in (10, 2, 1)]
LITTER = [("__MACOSX/runs/._1.txt", "a;b 1\n"), ("runs/._2.txt", "a;b 1\n"), (".DS_Store", "a;b 1\n")]


def folder():
    return Path(tempfile.mkdtemp(dir=FOLDER.name))


def encode(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, content in files:
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression="", specials=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files:
            info = tarfile.TarInfo(name)
            info.size = len(encode(content))
            archive.addfile(info, io.BytesIO(encode(content)))
        for name, kind, target in specials:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, target
            archive.addfile(info)
    return buffer.getvalue()


def save(content, name="runs.zip"):
    path = folder() / name
    path.write_bytes(encode(content))
    return path


def total(*words, **options):
    return ask("top", *words, **options)["total"]


def written(root):
    return sorted(str(p.relative_to(root)) for p in root.rglob("*") if p.is_file() and p.name[0] != ".")


def test_logs_and_lists_are_no_profiles():
    log = ("run.log", "12:00:01 started worker 1\nListening on port 8080\n")
    flat = ("flat.txt", "parse 3\nemit 4\n")
    symbols = ("Symbols.txt", 'sym0 "app" "main" "app.c" 2\n')

    assert "run.log" in refusal("top", save(zipped([log])), status=3)
    assert "Very Sleepy" in refusal("top", save(zipped([log, symbols])), status=3)
    assert total(save(zipped([log, flat]))) == 7

    beside = save(zipped([log, flat, RUNS[0]]))
    assert total(beside) == 10
    assert total(f"{beside}/flat.txt") == 7


def test_a_lone_profile_opens_at_once():
    files = [("README", "Nightly run\n"), ("a/p.gz", gzip.compress(b"main;work 7\n")), *LITTER]
    archives = [zipped(files), gzip.compress(zipped(files)), zipped([("in.tgz", tarred(files, "gz"))])]
    for archive in archives + [tarred(files, kind) for kind in ("", "gz", "xz", "bz2")]:
        assert total(save(archive, "artifact")) == 7
        assert total("-", stdin=archive) == 7


def test_a_member_gives_what_the_file_gives():
    for path in (EXAMPLES / "go-wordcount.pprof", FIXTURES / "perf-compressed.data", EXAMPLES / "firefox-gc.json.gz"):
        assert ask("top", save(zipped([("p", path.read_bytes())])))["functions"] == ask("top", path)["functions"]


def test_several_are_listed_in_order():
    message = refusal("top", save(zipped(RUNS + LITTER)))
    assert "holds 3 profiles" in message and "--member" in message, message
    assert [word for word in message.split() if word.endswith(".txt")] == ["runs/1.txt", "runs/2.txt", "runs/10.txt"]


def test_choosing_a_member():
    path = save(zipped(RUNS + [("2.txt", "a;b 5\n"), ("größe.txt", "a;b 6\n")]))
    assert total(path, "--member", "runs/2.txt") == 2
    assert total(path, "--member", "2.txt") == 5
    assert total(path, "--member", "10.txt") == 10
    assert total(path, "--member", "*0*") == 10
    assert total(path, "--member", "größe.txt", env={"LC_ALL": "C"}) == 6
    assert total(path / "runs" / "10.txt") == 10
    assert total("-", "--member", "10.txt", stdin=tarred(RUNS, "gz")) == 10
    assert "runs/1.txt" in refusal("top", path, "--member", "absent")
    assert "several" in refusal("top", path, "--member", "runs/*")
    assert "no such file" in refusal("top", path / "absent", status=3)


def test_a_pipe_that_is_no_archive_survives_the_look():
    assert total("-", "--member", "x", stdin="main;work 3\n") == 3
    assert ask("diff", "-", save("main;work 4\n"), stdin="main;work 3\n")["functions"][0]["name"] == "work"


def test_links_and_devices_are_skipped():
    outside = str(save("a;secret 9\n"))
    specials = [("soft", tarfile.SYMTYPE, outside), ("hard", tarfile.LNKTYPE, "p"), ("pipe", tarfile.FIFOTYPE, ""),
                ("device", tarfile.CHRTYPE, "")]
    assert costs(save(tarred([("p", "work 1\n")], specials=specials))) == {"work": (1, 1)}
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert total(save(zipped([(link, "a;b 5"), ("p", "a;b 1\n")]))) == 1


def test_a_side_takes_all_members():
    def runs(side, cost):
        return [(f"{side}/{n}.txt", f"main;work {cost + n}\n") for n in range(4)]

    old, new = save(zipped(runs("old", 100) + [("notes", "Hello\n")])), save(tarred(runs("new", 200)))
    done = run("diff", old, new)
    assert done.stdout.count("(4 runs)") == 2 and "1 file is no profile" in done.stderr, done
    both = save(zipped(runs("old", 100) + runs("new", 200)))
    assert ask("diff", both / "old", both / "new")["functions"] == ask("diff", old, new)["functions"]
    assert run("diff", old, new, "--member", "1.txt", "--member", "2.txt").stdout.count("(2 runs)") == 2


def test_backtrack_takes_all_members():
    click = EXAMPLES / "chromium-click.json.gz"
    goal = ("--objective", ask("objectives", click)["objectives"][0]["name"])
    archive = save(zipped([(name, click.read_bytes()) for name in "ab"]))
    assert "Over 2 paths" in run("backtrack", archive, *goal).stdout
    assert ask("backtrack", archive, *goal)["segments"] == ask("backtrack", click, *goal)["segments"]


def test_names_stay_within_the_output_folder():
    root = folder()
    names = ["../up.txt", f"{root}/absolute.txt", "a/../../../b.txt", "..\\win.txt", "twice.txt", "twice.txt", ".."]
    for pack in (zipped, tarred):
        output = root / pack.__name__ / "out"
        run("convert", save(pack([(name, f"a;b {i + 1}\n") for i, name in enumerate(names)])), "--out-dir", output)
        assert sorted(total(output / name) for name in written(output)) == [1, 2, 3, 4, 5, 6, 7]
    assert all(name.split("/")[1] == "out" for name in written(root))


def test_a_batch_follows_a_changed_archive():
    path, other, output = save(zipped(RUNS)), save(tarred(RUNS[:1], "gz"), "more.tar.gz"), folder()
    words = ("convert", path, other, "--to", "folded", "--out-dir", output)
    run(*words)
    names = written(output)
    assert [name.split(".")[0] for name in names] == ["more/runs/10", "runs/runs/1", "runs/runs/10", "runs/runs/2"]
    before = (output / names[1]).stat().st_mtime_ns
    run(*words)
    assert (output / names[1]).stat().st_mtime_ns == before
    path.write_bytes(zipped([("runs/1.txt", "main;work 77\n")]))
    run(*words)
    assert total(output / names[1]) == 77


def test_a_batch_from_standard_input():
    output = folder()
    run("convert", "-", "--out-dir", output, stdin=zipped(RUNS))
    assert sorted(total(output / name) for name in written(output)) == [1, 2, 10]


def test_the_archive_is_an_input():
    path = save(zipped(RUNS))
    assert "also an input" in refusal("convert", path / "runs/1.txt", "-o", path, status=3)


def test_damage_is_reported():
    big = [("p.txt", "".join(f"main;f{i} 1\n" for i in range(5000)))]
    flipped = zipped(big, zipfile.ZIP_STORED).replace(b"f4000 1", b"f4000 2")
    broken_run = zipped(RUNS + [("runs/3.json", '{"traceEvents": [}')])
    for content in (flipped, zipped(big)[:2000], zipped(RUNS)[:-60], tarred(big)[:9000], tarred(big, "gz")[:3000],
                    tarred(big, "xz")[:900], zipped([]), zipped([("README", "Hello\n")])):
        assert "runs.zip" in refusal("top", save(content), status=3)
    assert "runs/3.json" in refusal("diff", save(broken_run), save(zipped(RUNS)), status=3)


def test_the_limit_on_unpacking_holds():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("p", "w") as member:
        member.write(b'{"traceEvents": [')
        for _ in range(600):
            member.write(b" " * (1 << 20))
    assert "unpacks to more than" in refusal("top", save(gzip.compress(buffer.getvalue())), status=3)


tap.main()
