"""Installs into a scratch folder, and checks what a desktop and a shell would find there."""

import configparser
import gzip
import os
import re
import shutil
import subprocess
import tempfile
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import tap

APP_ID = "dev.backdraft.Backdraft"
BUILD = Path(os.environ["BACKDRAFT_BUILD"])
STAGE = tempfile.TemporaryDirectory(prefix="backdraft-install-")


def run(*command, **env):
    if not shutil.which(command[0]):
        raise tap.Skip(f"{command[0]} is not installed")
    done = subprocess.run(
        list(map(str, command)), env={**os.environ, **env}, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{command} failed: {done.stdout}{done.stderr}"
    return done.stdout + done.stderr


run("meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", STAGE.name)
CLI = next(Path(STAGE.name).rglob("bin/backdraft-cli"))
PREFIX = CLI.parents[1]
SHARE = PREFIX / "share"
DESKTOP_FILE = SHARE / "applications" / f"{APP_ID}.desktop"
METAINFO = SHARE / "metainfo" / f"{APP_ID}.metainfo.xml"
COMMANDS = re.findall(r"^  (\w+)  ", run(CLI, "--help").split("Examples:")[0], re.MULTILINE)


def example(name):
    return gzip.decompress((SHARE / "backdraft" / "examples" / name).read_bytes())


def test_every_part_is_installed():
    for path in f"""
        bin/backdraft include/backdraft-probe.h share/pkgconfig/backdraft-probe.pc
        share/glib-2.0/schemas/{APP_ID}.gschema.xml share/doc/backdraft/docs/window.md
        share/icons/hicolor/scalable/apps/{APP_ID}.svg
        share/icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg
        share/locale/de/LC_MESSAGES/backdraft.mo
        """.split():
        assert (PREFIX / path).is_file(), path
    assert "findDepartures" in run(CLI, "top", SHARE / "backdraft/examples/firefox-page.json.gz")


def test_the_desktop_file_is_valid_and_names_our_types_alone():
    assert run("desktop-file-validate", DESKTOP_FILE) == ""
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(DESKTOP_FILE, encoding="utf-8")
    types = ElementTree.parse(SHARE / "mime" / "packages" / f"{APP_ID}.xml").getroot()
    assert set(entry["Desktop Entry"]["MimeType"].split(";")[:-1]) == {t.get("type") for t in types}


def test_the_metainfo_is_valid_and_has_this_version():
    run("appstreamcli", "validate", "--no-net", METAINFO)
    release = ElementTree.parse(METAINFO).find("releases/release")
    assert release.get("version") == run(CLI, "--version").split()[1]


def test_profiles_get_our_types_and_other_files_do_not(folder):
    frame = b'"callFrame":{"functionName":"f"}'
    packed = gzip.compress(b"{}")
    files = {
        "firefox.json": (example("firefox-page.json.gz"), "x-firefox-profile+json"),
        "devtools.json": (b'{"label":"","duration":5.5,"markers":[]}', "x-firefox-profile+json"),
        "chromium.json": (example("chromium-click.json.gz"), "x-trace-events+json"),
        "events.json": (b'[{"ph":"B","pid":1,"tid":1,"ts":0}]', "x-trace-events+json"),
        "cpu.json": (b'{"nodes":[{"id":1,' + frame + b"}]}", "x-cpuprofile+json"),
        "a.cpuprofile": (b"{}", "x-cpuprofile+json"),
        "a.heapsnapshot": (b"{}", "x-heapsnapshot+json"),
        "snapshot.json": (b'{"snapshot":{"meta":{"node_fields":[]}}}', "x-heapsnapshot+json"),
        "a.heapprofile": (b"{}", "x-heapprofile+json"),
        "a.speedscope.json": (b'{"$schema":"https://www.speedscope.app/file-format-schema.json"}',
                              "x-speedscope+json"),
        "heap.json": (b'{"dhatFileVersion":2}', "x-dhat+json"),
        "run.data": (b"PERFILE2h\0\0\0", "x-perf-data"),
        "slabs": (b"\xdc\xdfJSLB\1\0", "x-firefox-profile-slabs"),
        "kernel.etl": (b"\0\0\1\0", "x-ms-etl"),
        "PerfViewData.etl.zip": (b"PK\3\4", "x-ms-etl+zip"),
        "unmerged": (b"\0\0\1\0" + bytes(68) + b"\2\0\2\xc0", "x-ms-etl"),
        "flight": (b"FLR\0\0\2\0\1", "x-java-flight-recording"),
        "pipe": (b"Nettrace\x14\0\0\0", "x-nettrace"),
        "report": (b"SIMPLEPERF\1\0", "x-simpleperf"),
        "tracked": (b"v 10400 3\nX ./a\n", "x-heaptrack"),
        "script": (b"a 1 1.0: 1 cpu-clock: \n\t1 f (a)\n", "x-perf-script"),
        "flat": (b"false 39654 1.5: 1 cycles:u: 7fa6 f+0x4 (/usr/bin/a)\n", "x-perf-script"),
        "waits": (b"mill 15276 [000] 1.5: sched:sched_switch: prev_comm=a\n", "x-perf-script"),
        "a.folded": (b"a;b 1\n", "x-folded-stacks"),
        "a.pftrace": (b"\n\2P\1", "x-perfetto-trace"),
        "system": (b"\n\x13\xa2\2\x10\x82Gzv\xb2\x8dB\xba\x81\xdc32mW\xa0y", "x-perfetto-trace"),
        "cpu.pprof": (packed, "x-pprof"),
        "cpu.pb.gz": (packed, "x-profile+gzip"),
        "profile.json.gz": (packed, "x-profile+gzip"),
        "Firefox 2026-01-01 10.00 profile.json.gz": (packed, "x-profile+gzip"),
        "package.json": (b'{"name":"a","meta":{"interval":5},"nodes":[]}', "json"),
        "song.json": (b'{"label":"a","duration":5,"year":1999}', "json"),
        "shop.json": (b'{"meta":{"categories":[{"subcategories":[]}]}}', "json"),
        "list.json": (b'[{"ph":7.1,"pid":3}]', "json"),
        "orders.json.gz": (packed, "gzip"),
        "notes.txt": (b"a;b 1\n", "plain"),
    }
    env = {"XDG_DATA_DIRS": f"{SHARE}:/usr/share", "XDG_DATA_HOME": str(folder)}
    run("update-mime-database", SHARE / "mime", **env)
    for name, (content, subtype) in files.items():
        (folder / name).write_bytes(content)
        found = run("gio", "info", "-a", "standard::content-type", folder / name, **env)
        assert found.split("/")[-1].strip() == subtype, found


def test_the_man_pages_have_every_command_and_option():
    for name, helps in {"backdraft": [[]], "backdraft-cli": [[c] for c in COMMANDS]}.items():
        page = SHARE / "man" / "man1" / f"{name}.1"
        assert run("groff", "-man", "-ww", "-z", page) == ""
        text = page.read_text().replace("\\-", "-")
        for words in helps:
            options = run(PREFIX / "bin" / name, *words, "--help").rpartition("Options:")[2]
            for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", options, re.MULTILINE):
                assert f"\\&{option}\\fR" in text, (words, option)
            assert all(f'.SS "\\&{word} ' in text for word in words)


def complete_in_bash(line):
    """`line` has its words apart as bash would split them, and the cursor at its end."""
    words = line.split(" ")
    script = """source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
                $(complete -p "$1" | cut -d' ' -f3); printf '%s\\n' "${COMPREPLY[@]}" """
    completions = SHARE / "bash-completion" / "completions" / words[0]
    return run("bash", "-c", script, completions, *words).splitlines()


def test_bash_completes_commands_options_values_and_files(folder):
    (folder / "a b.json").touch()
    assert len(COMMANDS) > 5 and complete_in_bash("backdraft-cli ") == ["help", *COMMANDS]
    assert complete_in_bash("backdraft-cli top --so") == ["--sort"]
    assert complete_in_bash("backdraft-cli top --sort ") == ["self", "total"]
    assert complete_in_bash("backdraft-cli top --sort = t") == ["total"]
    assert complete_in_bash(f"backdraft-cli top {folder}/a") == [f"{folder}/a b.json"]
    assert complete_in_bash("backdraft --view fl") == ["flame"]


def test_zsh_is_offered_each_option():
    script = 'words=(x $1 "") CURRENT=3; _arguments() { print -rl -- $@ }; source $0'
    offered = run("zsh", "-fc", script, SHARE / "zsh/site-functions/_backdraft-cli", "top")
    assert re.search(r"^\*--sort=\[.*:\(self total\)$", offered, re.MULTILINE), offered
    run("zsh", "-n", SHARE / "zsh/site-functions/_backdraft")


tap.main()
