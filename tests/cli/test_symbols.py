"""Symbolication of raw profiles, from ELF files, Breakpad files, sidecars and source maps."""

import gzip
import http.server
import json
import os
import random
import shutil
import tarfile
import tempfile
import threading
import zipfile
from pathlib import Path

import native
import tap
from cli import ask, refusal, run
from native import build, expected_stacks, stacks, tool, write_profile

TEMPORARY = tempfile.TemporaryDirectory()
WORK = Path(TEMPORARY.name)
APP = build(WORK / "build")
PROFILE = write_profile(WORK / "profile.json", APP)
EXPECTED = expected_stacks(APP)
STORED = f"app/{native.breakpad_id(APP)}/app.sym"

CPP = """\
volatile int sink;
namespace geo {
namespace { inline __attribute__ ((always_inline)) int local (int x) { sink = x; return sink; } }
template <class T> struct Grid {
  __attribute__ ((always_inline)) T cell (T x) const { sink = 2; return local (x) * sink; }
  __attribute__ ((noinline)) T sum (T x) const { sink = 3; return cell (x) + 1; }
};
}
int main (int argc, char **) { return geo::Grid<int> ().sum (argc) + sink; }
"""


def folder(files=None):
    path = Path(tempfile.mkdtemp(dir=WORK))
    for name, content in (files or {}).items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def libraries(profile, *options, **more):
    return {row["name"]: row for row in ask("symbols", profile, *options, **more)["libraries"]}


def is_unnamed(counts):
    return all(len(chain) == 1 and chain[0].startswith("app+0x") for chain in counts)


def split(place):
    tool("objcopy", "--only-keep-debug", APP, place / "parts.dbg")
    tool("objcopy", "--strip-all", "--add-gnu-debuglink=parts.dbg", APP, "app", cwd=place)


def test_names_and_inlines_are_those_of_addr2line():
    assert ("digest", "fold", "mix") in EXPECTED
    for flags in [], ["-no-pie"], ["-gdwarf-4"], ["-gz"], ["-ffunction-sections", "-Os"]:
        binary = build(folder(), *flags)
        profile = write_profile(folder() / "profile.json", binary)
        assert stacks(profile, "--symbols", binary.parent) == expected_stacks(binary), flags


def test_split_dwarf():
    binary = build(folder(), "-gsplit-dwarf")
    profile = write_profile(folder() / "profile.json", binary)
    assert stacks(profile, "--symbols", binary) == EXPECTED


def test_functions_know_where_they_are_defined():
    rows = ask("top", PROFILE, "--symbols", APP)["functions"]
    source = str(APP.with_suffix(".c"))
    places = {row["name"]: (row["file"], row["line"], row["library"]) for row in rows}
    lines = {"mix": 5, "fold": 9, "digest": 14, "main": 18}
    assert places == {name: (source, line, "app") for name, line in lines.items()}


def test_a_function_with_only_line_tables_has_its_file_and_lines():
    if not shutil.which("clang"):
        raise tap.Skip("needs clang")
    source = "volatile int sink;\nint main (void) {\n  sink = 1;\n  sink = 2;\n  return 0;\n}\n"
    app = build(folder(), "-gline-tables-only", source=source, compiler="clang")
    (main,) = ask("function", write_profile(app.with_name("profile.json"), app), "main")["functions"]
    assert main["file"] == str(app.with_name("app.c"))
    assert sorted(row["line"] for row in main["lines"]) == [3, 4, 5]


def test_cpp_names_are_bare_and_have_their_scopes():
    binary = build(folder(), source=CPP, name="app.cpp", compiler="g++")
    found = stacks(write_profile(folder() / "profile.json", binary), "--symbols", binary)
    chain = ("geo::Grid<int>::sum", "geo::Grid<int>::cell", "geo::(anonymous namespace)::local")
    assert set(found) == {("main",), chain[:1], chain[:2], chain}, found


def test_debug_file_by_link_and_by_build_id():
    place = folder()
    split(place)
    assert stacks(PROFILE, "--symbols", place) == EXPECTED

    identity = native.build_id(APP)
    stored = f".build-id/{identity[:2]}/{identity[2:]}.debug"
    store = folder({stored: (place / "parts.dbg").read_bytes()})
    assert stacks(PROFILE, "--symbols", store) == EXPECTED


def test_perfs_cache():
    identity = native.build_id(APP)
    home = folder({f".debug/.build-id/{identity[:2]}/{identity[2:]}/elf": APP.read_bytes()})
    assert stacks(PROFILE, env={"HOME": str(home)}) == EXPECTED


def test_mini_debug_info():
    place = folder()
    tool("objcopy", "--strip-all", APP, place / "app")
    assert libraries(PROFILE, "--symbols", place)["app"]["status"] == "stripped"

    tool("objcopy", "--only-keep-debug", "--strip-debug", APP, place / "mini")
    tool("xz", place / "mini")
    tool("objcopy", "--add-section", ".gnu_debugdata=mini.xz", "app", cwd=place)
    sizes = {(name,): len(span) for name, span in native.functions(APP).items()}
    assert stacks(PROFILE, "--symbols", place) == sizes


def test_breakpad_alone_in_a_folder_and_in_a_zip():
    text = native.breakpad(APP)
    archive = folder() / "symbols.zip"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(STORED, text.replace("\n", "\r\n"))

    for place in folder({"any-name": text}) / "any-name", folder({STORED: text}), archive:
        assert stacks(PROFILE, "--symbols", place) == EXPECTED, place
    assert libraries(PROFILE, "--symbols", archive)["app"]["source"] == f"{archive}/{STORED}"


def test_breakpad_as_people_save_it():
    text = native.breakpad(APP)
    powershell = text.replace("\n", "\r\n").encode("utf-16")
    for content in powershell, text.encode("utf-8-sig"), gzip.compress(text.encode()):
        assert stacks(PROFILE, "--symbols", folder({"app.sym": content})) == EXPECTED


def test_a_binary_in_a_tar_of_any_compression():
    for compression in "", "gz", "xz", "bz2":
        archive = folder() / "build.tar"
        with tarfile.open(archive, f"w:{compression}") as packed:
            packed.add(APP, "./größe/app")
        assert stacks(PROFILE, "--symbols", archive) == EXPECTED, compression


def test_sidecar():
    address = native.functions(APP)["main"].start
    symbol = {"rva": address, "symbol": 0, "frames": [{"function": 1}, {"function": 0}]}
    data = {"debug_id": native.breakpad_id(APP)[:32], "symbol_table": [symbol]}
    sidecar = {"string_table": ["a", "b"], "data": [{**data, "known_addresses": [[address, 0]]}]}
    place = folder({"run.json": PROFILE.read_text(), "run.syms.json": json.dumps(sidecar)})
    assert [chain for chain in stacks(place / "run.json") if len(chain) > 1] == [("a", "b")]


def test_another_build_gives_no_names_and_a_warning():
    stale = build(folder(), source=native.PROGRAM.replace("digest", "imposter"))
    for place in stale.parent, folder({"app.sym": native.breakpad(stale)}):
        assert is_unnamed(stacks(PROFILE, "--symbols", place))
        assert libraries(PROFILE, "--symbols", place)["app"]["status"] == "other-build"
        warning = run("top", PROFILE, "--symbols", place).stderr
        assert f"app has no symbols. {place}/app" in warning and "another build" in warning

    both = ["--symbols", stale.parent, "--symbols", APP.parent]
    assert stacks(PROFILE, *both) == EXPECTED
    assert ask("info", PROFILE, *both)["warnings"] == []


def test_a_saved_warning_lasts_until_the_symbols_are_found():
    stale = build(folder(), source=native.PROGRAM.replace("digest", "imposter"))
    saved = folder() / "saved.json"
    run("convert", PROFILE, "--symbols", stale.parent, "-o", saved)

    def codes(*words):
        return [(row["code"], row["reason"]["code"]) for row in ask("info", saved, *words)["diagnostics"]]

    assert codes() == codes("--symbols", stale.parent) == [("symbols-missing", "other-build-id")]
    assert codes("--symbols", folder({"app": APP.read_bytes()[:2000]})) == [("symbols-missing", "file-unreadable")]
    assert codes("--symbols", APP.parent) == []


def test_a_broken_file_costs_only_its_library():
    other = build(folder(), "-O1").rename(WORK / "other")
    profile = write_profile(folder() / "profile.json", APP, other)
    text = native.breakpad(APP)
    for broken in (
        {"app": APP.read_bytes()[:2000]},
        {STORED: text[:-9]},
        {STORED: text.replace("FUNC ", "FUNC z")},
    ):
        rows = libraries(profile, "--symbols", folder(broken), "--symbols", other)
        assert (rows["app"]["status"], rows["app"]["unnamed"]) == ("broken", EXPECTED.total() * 1e6)
        assert (rows["other"]["status"], rows["other"]["unnamed"]) == ("dwarf", 0)


def test_damaged_bytes_lose_no_samples():
    chance = random.Random(7)
    for name, content in ("app", APP.read_bytes()), ("app.sym", native.breakpad(APP).encode()):
        for _ in range(15):
            damaged = bytearray(content)
            for _ in range(40):
                damaged[chance.randrange(len(damaged))] = chance.randrange(256)
            assert stacks(PROFILE, "--symbols", folder({name: damaged})).total() == EXPECTED.total()


def test_only_regular_files_are_opened():
    place = folder({"profile.json": PROFILE.read_text()})
    os.mkfifo(place / "app")
    assert libraries(place / "profile.json", "--symbols", place)["app"]["status"] == "not-found"


def test_a_pipe_in_place_of_split_dwarf():
    binary = build(folder(), "-gsplit-dwarf")
    profile = write_profile(folder() / "profile.json", binary)
    (split_file,) = binary.parent.glob("*.dwo")
    split_file.unlink()
    without = stacks(profile, "--symbols", binary)
    os.mkfifo(split_file)
    assert stacks(profile, "--symbols", binary) == without != EXPECTED


def test_turning_it_off():
    place = folder({"profile.json": PROFILE.read_text(), "app": APP.read_bytes()})
    assert stacks(place / "profile.json") == EXPECTED
    assert is_unnamed(stacks(place / "profile.json", "--no-symbols"))
    assert "no folder or file" in refusal("top", PROFILE, "--symbols", place / "absent")


def test_debuginfod_is_asked_only_when_turned_on():
    requests = []
    wanted = f"/buildid/{native.build_id(APP)}/debuginfo"

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            body = APP.read_bytes() if self.path == wanted else b""
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    place = folder()
    tool("objcopy", "--strip-all", APP, place / "app")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {
            "DEBUGINFOD_URLS": f"http://127.0.0.1:{server.server_port}",
            "DEBUGINFOD_CACHE_PATH": str(folder()),
            "no_proxy": "*",
        }
        assert is_unnamed(stacks(PROFILE, "--symbols", place, env=env)) and requests == []
        assert stacks(PROFILE, "--symbols", place, "--debuginfod", env=env) == EXPECTED
        assert requests == [wanted]
        server.shutdown()


SCRIPT = """\
const spin = (ms) => { for (const end = Date.now() + ms; Date.now() < end;); };
function parseOrders(limit) { spin(limit); return limit; }
const renderRows = (limit) => { spin(limit); return limit; };
class Ledger { settle(limit) { spin(limit); return limit; } }
for (let round = 0; round < 2; round++)
  parseOrders(40) + renderRows(40) + new Ledger().settle(40);
"""


def test_source_maps_plain_and_indexed():
    place = folder({"orders.js": SCRIPT})
    options = "--bundle", "--minify", "--sourcemap", "--log-level=error", "--outfile=out/app.js"
    tool("esbuild", "orders.js", *options, cwd=place)
    tool("node", "--cpu-prof", "--cpu-prof-name=run.cpuprofile", "out/app.js", cwd=place)

    def places(*more):
        rows = ask("top", place / "run.cpuprofile", "--limit", 0, *more)["functions"]
        return {(row["name"], row["file"], row["line"]) for row in rows}

    names = "spin", "parseOrders", "renderRows", "settle"
    expected = {(name, "../orders.js", line) for line, name in enumerate(names, 1)}
    assert not expected & places("--no-symbols")
    assert expected <= places("--symbols", place), places("--symbols", place)

    plain = json.loads((place / "out/app.js.map").read_text())
    (place / "out/app.js.map").unlink()
    sections = [{"offset": {"line": 0, "column": 0}, "map": plain}]
    sections.append({"offset": {"line": 5, "column": 0}, "map": {**plain, "sourceRoot": "wrong"}})
    indexed = folder({"app.js.map": json.dumps({"version": 3, "sections": sections})})
    assert expected <= places("--symbols", indexed)

    shutil.copy(place / "orders.js", indexed / "app.js.map")
    assert libraries(place / "run.cpuprofile", "--symbols", indexed)["app.js"]["status"] == "broken"


tap.main()
