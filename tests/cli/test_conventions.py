"""What holds for every command: help, exit statuses, pipes and terminals."""

import os
import pty
import re
import shutil
import subprocess
import time

import tap
from cli import PROGRAM, ROOT, ask, refusal, run

MANY_STACKS = "".join(f"main;function{i} {i + 1}\n" for i in range(20_000))


def list_commands():
    section = run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in section.splitlines()]


def test_every_command_has_help_with_an_example():
    assert {"info", "top", "tree"} <= set(list_commands())
    for command in list_commands():
        text = run(command, "--help").stdout
        assert f"\n  backdraft-cli {command} " in text
        assert run("help", command).stdout == text


def test_the_manual_has_every_command_and_option():
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("cli.md", "transforms.md"))
    for command in list_commands():
        assert f"\n## {command}\n" in manual, command
        for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", run(command, "--help").stdout, re.M):
            assert option in manual, f"{command} {option}"


def test_version():
    assert re.fullmatch(r"backdraft-cli \d+\.\d+\.\d+\n", run("--version").stdout)


def test_wrong_usage_is_found_before_the_file_is_read():
    for words in (
        [],
        ["frobnicate"],
        ["top"],
        ["top", "absent", "other"],
        ["top", "absent", "--frobnicate"],
        ["top", "absent", "--limit"],
        ["top", "absent", "--limit", "-1"],
        ["top", "absent", "--sort", "name"],
        ["top", "absent", "--frames", "rust"],
        ["tree", "absent", "--min-share", "101"],
        ["info", "absent", "--invert"],
    ):
        assert "--help" in refusal(*words), words


def test_unreadable_input(scratch):
    (scratch / "empty").write_bytes(b"")
    (scratch / "noise").write_bytes(bytes(range(256)))
    for path in scratch / "absent", scratch / "empty", scratch / "noise", scratch:
        assert path.name in refusal("info", path, "--json", status=3)


def test_a_failed_write():
    with open("/dev/full", "wb") as full:
        for words in ["--help"], ["top", "--help"], ["top", "-"], ["tree", "-", "--json"]:
            message = refusal(*words, stdin=MANY_STACKS, stdout=full, status=3)
            assert "No space left" in message


def test_a_closed_pipe_is_no_failure():
    reader, writer = os.pipe()
    os.close(reader)
    assert run("tree", "-", stdin=MANY_STACKS, stdout=writer).stderr == ""
    os.close(writer)


def test_names_cannot_steer_a_terminal():
    name = "a\x1b[2Jb\x9bc\u202ed"
    stacks = f"main;{name} 1\n"
    for command in "top", "tree":
        assert r"a\x1b[2Jb\u009bc\u202ed" in run(command, "-", stdin=stacks).stdout
        assert run(command, "-", "--json", stdin=stacks).stdout.isascii()
    assert ask("top", "-", stdin=stacks)["functions"][0]["name"] == name
    assert "\x1b" not in refusal("top", name, status=3)


def test_columns_align_around_wide_and_combining_characters():
    for name, width in ("解析する関数", 12), ("de\u0301ja\u0300_entendu", 12):
        heading = run("top", "-", stdin=f"{name} 1\n").stdout.splitlines()[2]
        assert heading.endswith("Function".ljust(width + 2) + "Origin")


def test_only_tables_follow_the_locale(scratch):
    numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    if shutil.which("localedef"):
        # It complains of the parts that are left out, and writes the rest.
        command = ["localedef", "--force", scratch / "comma"]
        subprocess.run(command, input=numbers.encode(), capture_output=True, check=False)
    if not (scratch / "comma" / "LC_NUMERIC").exists():
        raise tap.Skip("localedef cannot make a locale here")

    env = {"LOCPATH": str(scratch), "LC_ALL": "", "LANG": "C", "LC_NUMERIC": "comma"}
    stacks = "a 12345\nb 0.123456789\n"
    assert "12.345  100,0%" in run("top", "-", stdin=stacks, env=env).stdout
    words = "tree", "-", "--min-share", "0.0001"
    assert ask(*words, stdin=stacks, env=env) == ask(*words, stdin=stacks)


def watch_terminal(*options):
    """Feed the program slowly, and return what it writes to a terminal on standard error."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [PROGRAM, "top", "-", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
    ) as process:
        for pause_s in 0.4, 0:
            process.stdin.write(MANY_STACKS.encode() * 8)
            time.sleep(pause_s)
    assert process.returncode == 0
    os.write(terminal, b"$")
    shown = b""
    while not shown.endswith(b"$"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    return shown[:-1]


def test_progress_shows_on_a_terminal_and_is_wiped():
    shown = watch_terminal()
    assert b"Read " in shown and shown.endswith(b"\r\x1b[K")
    assert watch_terminal("--no-progress") == b""


tap.main()
