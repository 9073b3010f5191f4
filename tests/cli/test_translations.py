"""The catalogues are sound, text for people follows the locale, and data for programs does not."""

import re
import subprocess
import sys

import tap
from cli import EXAMPLES, ROOT, ask, run
from locales import german

PO = ROOT / "po"
GC = EXAMPLES / "firefox-gc.json.gz"
PAGE = EXAMPLES / "firefox-page.json.gz"
CLICK = EXAMPLES / "chromium-click.json.gz"
PPROF = EXAMPLES / "go-wordcount.pprof"
STACKS = "main;a 12345\nmain;b 0.125\n"


def test_the_template_is_complete():
    subprocess.run([sys.executable, ROOT / "build-aux/translations", "--check"], check=True)


def test_every_catalogue_is_listed_and_sound(scratch):
    languages = sorted(path.stem for path in PO.glob("*.po"))
    assert "de" in languages
    assert languages == (PO / "LINGUAS").read_text().split()
    for language in languages:
        subprocess.run(["msgfmt", "--check", "-o", scratch / "out.mo", PO / f"{language}.po"], check=True)


def test_tables_and_messages_are_german():
    table = run("top", "-", stdin=STACKS, env=german()).stdout
    assert re.search(r"Eigen .* Gesamt .* Funktion", table), table
    assert "12.345  100,0\N{NO-BREAK SPACE}%" in table, table
    assert "»tip« ist kein Befehl" in run("tip", status=2, env=german()).stderr


def test_numbers_on_the_command_line_keep_their_point():
    words = "tree", PAGE, "--range", "100.5..900.25", "--min-share", "0.5"
    assert ask(*words, env=german()) == ask(*words)


def test_json_is_the_same():
    questions = [
        *((command, PAGE) for command in ("info", "top", "tree", "markers", "jank", "objectives", "symbols")),
        *((command, GC) for command in ("info", "allocations", "gc")),
        ("markers", CLICK, "--network"),
        ("info", PPROF),
        ("backtrack", CLICK, "--objective", ask("objectives", CLICK)["objectives"][0]["name"]),
        ("diff", PAGE, GC),
    ]
    for words in questions:
        assert ask(*words, env=german()) == ask(*words), words


def written(path, *words, env=None):
    run(*words, "-o", path, env=env)
    return path.read_bytes()


def test_reports_images_and_converted_files_are_the_same(scratch):
    jobs = [
        *((f"diff.{suffix}", "diff", PAGE, GC) for suffix in ("csv", "json", "md", "html", "txt")),
        *((f"flame.{suffix}", "render", PPROF) for suffix in ("svg", "png", "pdf")),
        *((to, "convert", GC, "--to", to) for to in ("firefox", "pprof", "speedscope", "folded")),
    ]
    for name, *words in jobs:
        assert written(scratch / name, *words, env=german()) == written(scratch / name, *words), words


def test_a_saved_file_warns_in_the_language_of_its_reader(scratch):
    cut, saved = scratch / "cut.json", scratch / "saved.json"
    cut.write_text('{"traceEvents":[{"ph":"X","name":"a","ts":0,"dur":5,"pid":1,"tid":1},{"ph"')
    run("convert", cut, "-o", saved, env=german())

    assert ask("info", saved)["diagnostics"] == [
        {"code": "file-cut-short", "cause": "byte 74: the file ends in the middle of the JSON"}
    ]
    warning = run("top", saved, env=german()).stderr
    assert "Datei" in warning and "file" not in warning.replace(str(saved), ""), warning


if __name__ == "__main__":
    tap.main()
