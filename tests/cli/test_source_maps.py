"""Finding source maps, holding them against the recording, and the lines and texts that they give."""

import base64
import json
import urllib.parse

import tap
from cli import ask, run
from minified import FILE, LINES, PRIVATE, SOURCE, URL, Build
from native import tool

BUILD = Build()
MAPPED = {(name, FILE, line) for name, line in LINES.items()}
MINIFIED = {(name, URL, 1) for name, _ in BUILD.functions.values()}
INLINE = "data:application/json;charset=utf-8;base64," + base64.b64encode(json.dumps(BUILD.map).encode()).decode()


def top(*words):
    return ask("top", *words, "--metric", "samples", "--limit", 0)


def places(*words):
    return {(row["name"], row["file"], row["line"]) for row in top(*words)["functions"]}


def lines(path, name, *words):
    rows = ask("function", path, name, *words, "--metric", "samples")["functions"][0]["lines"]
    return {row["line"]: row["self"] for row in rows if row["self"] > 0}


def warnings(*words):
    return " ".join(top(*words)["warnings"])


def test_names_and_lines_come_from_a_map_beside_the_profile(folder):
    trace = BUILD.write_trace(folder / "trace.json")
    assert places(trace) == MINIFIED and "look minified" in warnings(trace)
    assert [row["status"] for row in ask("symbols", trace)["libraries"] if row["path"] == URL] == ["not-found"]

    BUILD.write_map(folder / "assets" / "app.js.map")
    assert places(trace) == MAPPED and warnings(trace) == ""
    assert lines(trace, "formatPrice") == {4: 3, 5: 5}
    assert places(trace, "--no-symbols") == MINIFIED


def test_without_the_sources_a_name_is_right_or_stays_minified(folder):
    BUILD.write_map(folder / "app.js.map", sourcesContent=None)
    constructor = BUILD.functions["Ledger"][0], FILE, LINES["Ledger"]
    assert places(BUILD.write_trace(folder / "trace.json")) == {row for row in MAPPED if row[0] != "Ledger"} | {constructor}


def test_a_map_is_found_wherever_the_trace_has_it_or_says_it_is(folder):
    maps = BUILD.write_map(folder / "maps" / "deep" / "0f3a é.map").parent
    embedded = {"sourceMaps": [{"url": URL, "sourceMap": BUILD.map}]}
    for options, words in [
        ({"map_url": "../m/0f3a%20%C3%A9.map?x"}, ["--symbols", maps]),
        ({"map_url": "https://errors.test/0f3a é.map"}, ["--symbols", maps]),
        ({}, ["--symbols", maps / "deep" / "0f3a é.map"]),
        ({"metadata": embedded}, []),
        ({"map_url": INLINE}, []),
        ({"map_url": "data:application/json," + urllib.parse.quote(json.dumps(BUILD.map))}, []),
        ({"text": BUILD.script.replace("app.js.map", INLINE)}, []),
    ]:
        assert places(BUILD.write_trace(folder / "run" / "trace.json", **options), *words) == MAPPED, options


def test_a_copy_of_the_script_says_where_its_map_is(folder):
    trace = BUILD.write_trace(folder / "trace.json")
    BUILD.write_map(folder / "maps" / "other.map")
    for url in INLINE, "../maps/other.map":
        (folder / "app.js").write_text(BUILD.script.replace("app.js.map", url), encoding="utf-8")
        assert places(trace) == MAPPED


def test_a_trace_cannot_reach_a_map_outside_the_folders(folder):
    secret = BUILD.write_map(folder / "secret" / "app.js.map") / "app.js.map"
    given = folder / "given"
    given.mkdir()
    escapes = "../secret/app.js.map", "../../secret/app.js.map", "%2e%2e/%2e%2e%2fsecret/app.js.map"
    for map_url in *escapes, "..\\..\\secret\\app.js.map", str(secret), f"file://{secret}", "link/app.js.map", "/link.map":
        trace = BUILD.write_trace(folder / "run" / "trace.json", map_url=map_url, url=f"file://{secret.parent}/app.js")
        if not (folder / "run" / "link").exists():
            (folder / "run" / "link").symlink_to(secret.parent)
            (folder / "run" / "link.map").symlink_to(secret)
        saved = run("convert", trace, "--symbols", given, "--compress", "none", "-o", "-").stdout
        assert "formatPrice" not in saved and PRIVATE not in saved, map_url


def test_a_file_that_is_no_map_is_not_quoted(folder):
    trace = BUILD.write_trace(folder / "trace.json", map_url="/.env")
    for text in "KEY=hunter2", '{"mappings": "", "sources": hunter2}':
        (folder / ".env").write_text(text)
        saved = run("convert", trace, "--compress", "none", "-o", "-")
        assert "not a source map" in saved.stderr and "hunter2" not in saved.stderr + saved.stdout


def test_the_map_of_another_build_gives_no_names(folder):
    trace = BUILD.write_trace(folder / "trace.json")
    for shift in range(1, 40, 3):
        other = Build(SOURCE.replace('€";', "€" * (shift + 1) + '";'))
        for contents in other.map["sourcesContent"], None:
            other.write_map(folder / "app.js.map", sourcesContent=contents)
            assert places(trace) == MINIFIED, shift
            assert "another build" in warnings(trace)


def test_of_two_maps_the_one_that_fits_is_used_and_a_tie_is_told(folder):
    trace = BUILD.write_trace(folder / "run" / "trace.json")
    right = BUILD.write_map(folder / "right" / "app.js.map")
    moved = Build(SOURCE.replace("€", "€€")).write_map(folder / "moved" / "app.js.map")
    assert places(trace, "--symbols", moved, "--symbols", right) == MAPPED

    # Both builds give the very same script.
    commented = Build("// One more line.\n" + SOURCE).write_map(folder / "commented" / "app.js.map")
    both = "--symbols", commented, "--symbols", right
    assert places(trace, *both) == MINIFIED and "disagree" in warnings(trace, *both)


def test_sources_survive_saving_and_cutting_but_not_stripping(folder):
    maps = BUILD.write_map(folder / "maps" / "app.js.map")
    text = BUILD.script.replace("app.js.map", INLINE)
    for options in {}, {"map_url": INLINE, "text": text, "metadata": {"sourceMaps": [{"url": URL, "sourceMap": BUILD.map}]}}:
        trace = BUILD.write_trace(folder / "run" / "trace.json", **options)
        saved = folder / "run" / "saved.json"
        run("convert", trace, "--symbols", maps, "--range", "0..100", "-o", saved)
        assert PRIVATE in saved.read_text()
        assert places(saved, "--symbols", maps) == MAPPED and lines(saved, "formatPrice") == {4: 3, 5: 5}

        for strip in "--strip-urls", "--strip-paths":
            stripped = run("convert", saved, strip, "--compress", "none", "-o", "-").stdout
            assert not any(secret in stripped for secret in (PRIVATE, INLINE[50:90], "Math.trunc")), strip


def test_a_profile_that_was_saved_minified_is_mapped_later(folder):
    saved = folder / "run" / "saved.json.gz"
    run("convert", BUILD.write_trace(folder / "run" / "trace.json", map_url="a.map"), "-o", saved)
    maps = BUILD.write_map(folder / "maps" / "a.map")
    assert lines(saved, "formatPrice", "--symbols", maps) == {4: 3, 5: 5}
    assert warnings(saved, "--symbols", maps) == ""


def test_ticks_give_lines_in_their_shares(folder):
    frame = {"functionName": "scan", "url": "file:///app/scan.js", "lineNumber": 0, "columnNumber": 13}
    ticks = [{"line": 2, "ticks": 30}, {"line": 3, "ticks": 10}]
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]}]
    nodes.append({"id": 2, "callFrame": frame, "hitCount": 50, "positionTicks": ticks})
    profile = folder / "scan.cpuprofile"
    profile.write_text(json.dumps({"nodes": nodes, "startTime": 0, "endTime": 100000}))
    assert lines(profile, "scan") == {2: 30, 3: 10, None: 10}

    profile.write_text(json.dumps({"nodes": nodes, "startTime": 0, "samples": [2] * 100, "timeDeltas": [1000] * 100}))
    assert lines(profile, "scan") == {2: 60, 3: 20, None: 20}
    assert 28 <= lines(profile, "scan", "--range", "0..51")[2] <= 32

    # A compiler that keeps each statement on a line of its own leaves the lines to be mapped.
    (folder / "scan.ts").write_text("type Text = string;\n\nfunction scan(text: Text) {\n\n  text.trim();\n\n  return text;\n}\n")
    tool("esbuild", "scan.ts", "--sourcemap", "--log-level=error", "--outfile=scan.js", cwd=folder)
    assert lines(profile, "scan") == {5: 60, 7: 20, None: 20}


def test_the_classes_and_functions_of_a_heap_snapshot_are_mapped(folder):
    (folder / "shop.js").write_text("""\
class Receipt {
  constructor(number) { this.lines = new Array(100).fill(number); }
}
function watch(receipt) {
  return function reprint() { return receipt; };
}
globalThis.printers = Array.from({ length: 50 }, (_, i) => watch(new Receipt(i)));
require("v8").writeHeapSnapshot("shop.heapsnapshot");
""")
    (folder / "dist").mkdir()
    tool("esbuild", "shop.js", "--bundle", "--platform=node", "--minify", "--format=iife", "--sourcemap=external",
         "--log-level=error", "--outfile=dist/app.js", cwd=folder)
    tool("node", "dist/app.js", cwd=folder)
    snapshot, saved = folder / "shop.heapsnapshot", folder / "saved.json"

    def receipts(*words):
        return [(row["name"], row["line"]) for row in ask("heap", *words, "--limit", 0)["classes"]
                if row["count"] == 50 and (row["file"] or "").endswith(("shop.js", "app.js"))]

    assert [(len(name), line) for name, line in receipts(snapshot, "--no-symbols")] == [(1, 1)]
    run("convert", snapshot, "--symbols", folder / "dist", "-o", saved)
    assert receipts(saved, "--symbols", folder / "dist") == [("Receipt", 2)]

    answer = ask("heap", snapshot, "--symbols", folder / "dist", "--retainers", "Receipt")
    assert answer["paths"][0]["name"].startswith("printers[*] → reprint() → ") and answer["warnings"] == []
    assert {"Receipt", "reprint()"} <= {row["name"] for row in ask("top", saved, "--limit", 0)["functions"]}


tap.main()
