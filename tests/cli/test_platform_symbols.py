"""Symbols of Windows and macOS: PDB, dSYM and Mach-O files.

The files in fixtures/loom were built by clang and lld, and come with llvm-symbolizer's answers.
"""

import gzip
import json
import re
import struct
import zipfile
import zlib

import codeview as cv
import msf
import tap
from cli import FIXTURES, ask, costs, run

BUNDLED = "loom.dSYM/Contents/Resources/DWARF/loom"


def fixture(name):
    return gzip.decompress((FIXTURES / "loom" / f"{name}.gz").read_bytes())


ANSWERS = json.loads(fixture("answers.json"))
PDB = fixture("x86_64.pdb")
PDB_ID = ANSWERS["windows-x86_64"]["id"]


def expected(build):
    """Return llvm-symbolizer's frames for each address, with the names that we give them."""
    return {
        int(address): [(re.sub(r"\(.*", "", name), file, line) for name, file, line in frames]
        for address, frames in ANSWERS[build]["frames"].items()
    }


def outermost(build):
    return {address: [(frames[0][0], "", 0)] for address, frames in expected(build).items()}


def profile(work, build, **changes):
    key = ANSWERS[build]["id"]
    names = {"name": "loom", "debugName": "loom", "path": "/absent/loom"}
    macos = {**names, "codeId": key, "breakpadId": f"{key}0"}
    library = cv.library("loom", key) if build.startswith("windows") else macos
    return cv.write_profile(work / "profile.json", {**library, **changes}, list(expected(build)))


def place(work, files):
    """Return a new folder that holds the files."""
    folder = work / f"symbols-{len(list(work.iterdir()))}"
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(work, files):
    path = work / f"symbols-{len(list(work.iterdir()))}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def found(recording, *places):
    """Return {address: [(name, file, line)]} for the named addresses, the outermost frame first."""
    output = recording.with_name("named.json")
    output.unlink(missing_ok=True)
    run("convert", recording, "-o", output, *(f"--symbols={path}" for path in places))
    saved = json.loads(output.read_text())
    tables, strings = saved["shared"], saved["shared"]["stringArray"]
    frames, functions, stacks = tables["frameTable"], tables["funcTable"], tables["stackTable"]

    def describe(frame):
        function = frames["func"][frame]
        source = functions["source"][function]
        file = "" if source is None else strings[tables["sources"]["filename"][source]]
        return strings[functions["name"][function]], file.split("/")[-1], frames["line"][frame] or 0

    chains = {}
    for stack in saved["threads"][0]["samples"]["stack"]:
        chain = chains[frames["address"][stacks["frame"][stack]]] = []
        while stack is not None:
            chain.insert(0, describe(stacks["frame"][stack]))
            stack = stacks["prefix"][stack]
    return {address: chain for address, chain in chains.items() if "0x" not in chain[0][0]}


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys(), ours.keys() ^ theirs.keys()
    entries = {frames[0][0]: address for address, frames in sorted(theirs.items(), reverse=True)}

    for address, frames in theirs.items():
        # Without a prologue, a function's brace and its first statement start at one address. In a
        # PDB, LLVM gives that instruction to the brace. We give it to the statement, as for DWARF.
        name, file, line = frames[0]
        if address == entries[name] and ours[address][0] == (name, file, line + 1):
            frames = [ours[address][0], *frames[1:]]

        # Where code has no line, we give its function's file, and LLVM that of the line before.
        forms = [[f if f[2] else f[0] for f in chain] for chain in (ours[address], frames)]
        assert forms[0] == forms[1], (hex(address), ours[address], frames)


def outcome(recording, *places):
    (row,) = ask("symbols", recording, *(f"--symbols={path}" for path in places))["libraries"]
    return row["status"], row["problem"]


def cabinet(content):
    """Compress one file as symstore does, in blocks of MSZIP."""
    pieces = [content[at : at + 32768] for at in range(0, len(content), 32768)]
    blocks = b""
    for piece in pieces:
        packed = b"CK" + zlib.compress(piece, wbits=-15)
        blocks += struct.pack("<IHH", 0, len(packed), len(piece)) + packed
    entry = struct.pack("<II4H", len(content), 0, 0, 0x21, 0, 0x20) + b"loom.pdb\0"
    start = 44 + len(entry)
    header = struct.pack("<4s5I2B5H", b"MSCF", 0, start + len(blocks), 0, 44, 0, 3, 1, 1, 1, 0, 0, 0)
    return header + struct.pack("<IHH", start, len(pieces), 1) + entry + blocks


def test_a_pdb_gives_the_frames_of_llvm_symbolizer(work):
    for arch in "x86_64", "i686":
        folder = place(work, {"loom.pdb": fixture(f"{arch}.pdb")})
        recording = profile(work, f"windows-{arch}")
        assert max(map(len, expected(f"windows-{arch}").values())) == 3
        assert_same(found(recording, folder), expected(f"windows-{arch}"))
        assert outcome(recording, folder) == ("pdb", None)


def test_a_function_is_the_same_whether_it_was_inlined_or_not(work):
    for build, files in [
        ("windows-x86_64", {"loom.pdb": PDB}),
        ("macos-arm64", {BUNDLED: fixture("arm64.dwarf")}),
    ]:
        chains = [[frame[0] for frame in chain] for chain in expected(build).values()]
        assert {chain.index("yarn::wind") for chain in chains if "yarn::wind" in chain} == {0, 1}
        rows = costs(profile(work, build), "--symbols", place(work, files), "--metric", "samples")
        assert rows["yarn::wind"][1] == sum("yarn::wind" in chain for chain in chains)


def test_the_blocks_of_a_pdb_may_have_any_size_and_order(work):
    recording = profile(work, "windows-x86_64")
    for block_bytes in 512, 8192:
        streams = msf.without_hashes(msf.read(PDB))
        content = msf.write(streams, block_bytes=block_bytes, is_scattered=True)
        assert_same(found(recording, place(work, {"loom.pdb": content})), expected("windows-x86_64"))


def test_a_pdb_is_found_in_folders_archives_and_stores(work):
    recording = profile(work, "windows-x86_64")
    other = {f"loom.pdb/{ANSWERS['windows-i686']['id']}/loom.pdb": fixture("i686.pdb")}
    stripped = msf.write(msf.stripped(msf.read(PDB)))
    for files in [
        {"out/Release/LOOM.PDB": PDB},
        {**other, f"loom.pdb/{PDB_ID}/loom.pdb": PDB},
        {**other, f"lo/loom.pdb/{PDB_ID.lower()}/loom.pdb": PDB},
        {**other, f"loom.pdb/{PDB_ID}/loom.pd_": cabinet(PDB)},
        {"a/loom.pdb": stripped, "b/loom.pdb": PDB[:5000], "c/loom.pdb": PDB, "loom.dll": b"MZ"},
    ]:
        for symbols in place(work, files), zipped(work, files):
            assert outcome(recording, symbols) == ("pdb", None), list(files)

    assert outcome(recording, place(work, {"renamed": PDB}) / "renamed") == ("pdb", None)
    assert outcome(recording) == ("not-found", None)
    (work / "loom.pdb").write_bytes(PDB)
    assert outcome(recording) == ("pdb", None)


def test_a_pdb_of_another_build_gives_no_names(work):
    folder = place(work, {"loom.pdb": PDB})
    for wanted in ANSWERS["windows-i686"]["id"], PDB_ID[:-1] + "2":
        recording = profile(work, "windows-x86_64", breakpadId=wanted)
        status, problem = outcome(recording, folder)
        assert status == "other-build" and PDB_ID in problem and wanted in problem, problem
        assert problem in run("top", recording, "--symbols", folder).stderr
        assert found(recording, folder) == {}

    assert found(profile(work, "windows-x86_64", breakpadId=""), folder) == {}


def test_public_symbols_name_all_but_static_functions(work):
    for arch in "x86_64", "i686":
        content = msf.write(msf.stripped(msf.read(fixture(f"{arch}.pdb"))))
        folder, recording = place(work, {"loom.pdb": content}), profile(work, f"windows-{arch}")
        names = outermost(f"windows-{arch}")
        assert_same(found(recording, folder), {a: f for a, f in names.items() if f[0][0] != "trim"})
        assert outcome(recording, folder) == ("pdb-publics", None)


def test_a_broken_pdb_says_why(work):
    recording = profile(work, "windows-x86_64")
    for content, cause in [
        (PDB[:-4096], "cut short"),
        (PDB[:44] + b"\xff\xff\xff\x7f" + PDB[48:], "directory of streams"),
        (msf.write(msf.read(PDB)[:3]), "list of modules"),
        (b"BSJB" + bytes(60), "portable PDB"),
        (b"", "not a PDB"),
    ]:
        status, problem = outcome(recording, place(work, {"loom.pdb": content}))
        assert status == "broken" and cause in problem, problem


def test_a_damaged_module_costs_only_its_own_names(work):
    streams = msf.read(PDB)
    stream = msf.u16(streams[msf.DBI], msf.list_modules(streams)[1] + 34)
    streams[stream][4:6] = b"\xff\xff"
    folder = place(work, {"loom.pdb": msf.write(streams)})
    recording, lost = profile(work, "windows-x86_64"), ("dye", "rinse", "yarn::wind")

    kept = {a: f for a, f in expected("windows-x86_64").items() if f[0][0] not in lost}
    assert_same(found(recording, folder), kept)
    status, problem = outcome(recording, folder)
    assert status == "pdb" and "module 1" in problem, problem


def look_up_constructed(work, offsets, modules, **tables):
    (work / "mill.pdb").write_bytes(msf.write(cv.streams(modules, **tables)))
    addresses = [cv.TEXT + offset for offset in offsets]
    chains = found(cv.write_profile(work / "profile.json", cv.library("mill"), addresses))
    return [[(name, line) for name, _, line in chains.get(at, [])] for at in addresses]


def test_inlined_calls_as_microsofts_compiler_writes_them(work):
    box, part, parts, scope, destroy, grind = range(cv.FIRST_ID, cv.FIRST_ID + 6)
    ids = [cv.string(""), cv.string("flour::"), cv.record(0x1604, msf.words([1, part]))]
    ids += [cv.string("?A0x1f2e3d4c", parts), cv.method("{dtor}", box), cv.function("grind", scope)]
    ranged, imported = cv.SET_LENGTH_AND_ADD_OFFSET, 0x80000000

    # The bytes 4 to 5 and 12 to 15, and the bytes 2 to 3 of the separated chunk.
    outer = [ranged, 2, 4, cv.ADD_LINE, 2, ranged, 4, 8, cv.SET_CHUNK, 1, ranged, 2, 2]
    # The bytes 14 to 17, of which the outer call leaves out two.
    inner = cv.site(imported, [cv.ADD_LINE, 4, cv.ADD_OFFSET, 14, cv.SET_LENGTH, 4])
    symbols = cv.procedure("run", 0, 32, cv.site(destroy, outer, inner)) + cv.separated(64, 8, 0)
    subsections = cv.lines(0, 32, 7) + cv.lines(64, 8, 9) + cv.definitions({destroy: 20, imported: 30})
    subsections += cv.subsection(0xF7, [len(cv.FILE) + 1 + len("a.obj") + 1, 1, 0x80001234])
    modules = [
        cv.Module("a.obj", range(96), symbols, subsections),
        cv.Module("B.obj", range(96, 99), subsections=cv.subsection(0xF8, [0x80001234, grind])),
    ]

    offsets = [3, 4, 6, 12, 14, 16, 18, 32, 64, 66]
    types = [cv.structure("ns::Box<ns::Lid>")]
    method, nested = "ns::Box<ns::Lid>::~Box<ns::Lid>", ("flour::`anonymous namespace'::grind", 32)
    assert look_up_constructed(work, offsets, modules, types=types, ids=ids) == [
        [("run", 7)],
        [("run", 7), (method, 20)],
        [("run", 7)],
        [("run", 7), (method, 21)],
        [("run", 7), (method, 21), nested],
        [("run", 7), (method, 0), nested],
        [("run", 7)],
        [],
        [("run", 9)],
        [("run", 9), (method, 21)],
    ]


def test_code_that_was_rearranged_after_linking(work):
    modules = [cv.Module("a.obj", range(64))]
    publics = {0: "?first@@YAXXZ", 32: "second@@16"}
    omap = [(cv.TEXT, cv.TEXT + 32), (cv.TEXT + 16, 0), (cv.TEXT + 24, cv.TEXT + 28)]
    chains = look_up_constructed(work, [0, 15, 16, 27, 28], modules, publics=publics, omap=omap)
    assert chains == [[("second", 0)], [("second", 0)], [], [("first", 0)], [("second", 0)]]


def test_of_folded_functions_the_first_stands_for_all(work):
    call = cv.site(cv.FIRST_ID, [cv.SET_LENGTH_AND_ADD_OFFSET, 8, 0])
    symbols = cv.procedure("empty", 0, 0) + cv.procedure("b", 0, 8) + cv.procedure("a", 0, 8, call)
    modules = [cv.Module("a.obj", range(16), symbols, cv.lines(0, 8, 5) + cv.lines(0, 8, 50))]
    tables = {"ids": [cv.function("inlined")], "publics": {0: "a"}}
    assert look_up_constructed(work, [0, 8], modules, **tables) == [[("b", 5)], []]


def test_a_dsym_gives_the_frames_of_llvm_symbolizer(work):
    for build, name in [
        ("macos-arm64", "arm64.dwarf"),
        ("macos-arm64", "universal.dwarf"),
        ("macos-x86_64", "universal.dwarf"),
    ]:
        folder, recording = place(work, {BUNDLED: fixture(name)}), profile(work, build)
        assert_same(found(recording, folder), expected(build))
        assert outcome(recording, folder) == ("dwarf", None)


def test_a_dsym_is_found_and_goes_before_the_binary(work):
    dwarf, binary = fixture("universal.dwarf"), fixture("universal")
    files = {"loom": binary, "deep/Loom.app.dSYM/Contents/Resources/DWARF/loom": dwarf}
    for ids in {}, {"codeId": ""}, {"breakpadId": ""}:
        recording = profile(work, "macos-arm64", **ids)
        for symbols in [
            place(work, files),
            zipped(work, files),
            place(work, {BUNDLED: dwarf}) / "loom.dSYM",
            place(work, {"renamed": dwarf}) / "renamed",
        ]:
            assert outcome(recording, symbols) == ("dwarf", None), (ids, symbols)

    built = place(work, {"loom": binary, BUNDLED: dwarf})
    assert outcome(profile(work, "macos-arm64", path=str(built / "loom"))) == ("dwarf", None)
    assert outcome(profile(built, "macos-arm64")) == ("dwarf", None)


def test_a_binary_gives_names_from_its_symbol_table(work):
    folder = place(work, {"loom": fixture("universal")})
    for build in "macos-arm64", "macos-x86_64":
        assert_same(found(profile(work, build), folder), outermost(build))
        assert outcome(profile(work, build), folder) == ("macho", None)


def test_a_function_without_a_symbol_does_not_take_its_neighbours_name(work):
    ours = found(profile(work, "macos-x86_64"), place(work, {"loom": fixture("stripped")}))
    exported = "start", "dye", "rinse", "yarn::wind"
    assert_same(ours, {a: f for a, f in outermost("macos-x86_64").items() if f[0][0] in exported})


def test_a_dsym_of_another_build_gives_no_names(work):
    folder = place(work, {BUNDLED: fixture("arm64.dwarf")})
    for ids in {}, {"codeId": ""}:
        recording = profile(work, "macos-x86_64", **ids)
        status, problem = outcome(recording, folder)
        assert status == "other-build", problem
        assert ANSWERS["macos-arm64"]["id"] in problem and ANSWERS["macos-x86_64"]["id"] in problem
        assert found(recording, folder) == {}


def test_a_broken_dsym_leaves_the_names_of_the_binary(work):
    recording, dwarf = profile(work, "macos-arm64"), fixture("arm64.dwarf")
    info = msf.u32(dwarf, dwarf.index(b"__debug_info") + 48)
    for content, cause in [
        (dwarf[:9000], "cut short"),
        (dwarf[:info] + bytes(8) + dwarf[info + 8 :], "DWARF is damaged"),
        (b"text", "not a Mach-O file"),
    ]:
        folder = place(work, {BUNDLED: content, "loom": fixture("universal")})
        status, problem = outcome(recording, folder)
        assert status == "macho" and cause in problem, problem
        assert_same(found(recording, folder), outermost("macos-arm64"))

    assert outcome(recording, place(work, {BUNDLED: dwarf[:9000]}))[0] == "broken"


tap.main()
