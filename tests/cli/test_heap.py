"""The command `heap`, and what the other commands make of a heap snapshot."""

import csv
import json

import tap
from cli import EXAMPLES, ask, costs, refusal, run
from heap import DETACHED, Heap, Shop, write_series

SHOP = Shop().text()


def classes(*words, **options):
    return {row["name"]: row for row in ask("heap", *words, **options)["classes"]}


def sizes(*words, **options):
    return {name: (row["count"], row["self"], row["retained"]) for name, row in classes(*words, **options).items()}


def paths(name, *words, stdin=SHOP):
    answer = ask("heap", *(words or ["-"]), "--retainers", name, stdin=stdin)
    return [(path["name"], path["count"]) for path in answer["paths"]]


def test_a_class_retains_what_only_its_objects_hold():
    found = sizes("-", stdin=SHOP)
    assert found["Entry"] == (3, 30, 3030)
    assert found["Map"] == (1, 116, 3146), "the table counts as part of its only owner"
    assert found["Step"] == (4, 48, 48), "a list counts once"
    assert found["Socket"] == (1, 16, 2016), "the key retains the value"
    assert found["WeakMap"] == (1, 16, 16)
    assert found["Gallery"] == found["Header"] == found["WeakRef"] == (1, 16, 16), "none holds the picture alone"
    assert "(compiled code)" not in found, "objects without a size are not counted"


def test_the_totals_and_places():
    answer = ask("heap", "-", stdin=SHOP)
    assert (answer["objects"], answer["bytes"]) == (len(Shop().nodes), sum(node.size for node in Shop().nodes))
    entry = classes("-", stdin=SHOP)["Entry"]
    assert (entry["file"], entry["line"], entry["distance"]) == ("/srv/shop.js", 2, 5)


def test_like_paths_are_one_answer():
    assert paths("Entry") == [("app.cache → Entry", 3)]
    assert paths("State") == [("app.ticks[*] → onTick() → state", 2)]
    assert paths("User") == [("app.users[*]", 12)]
    assert paths("Step") == [("app.undo", 1), ("app.undo(.previous)+", 3)]
    assert paths("Stats") == [("app.pool.host.open → Stats", 1)]
    assert paths("Picture") == [("app.gallery.slot", 1)], "the weak reference is nearer"


def test_a_step_varies_only_among_the_paths_of_its_own_row():
    heap = Heap()
    lists = heap.top.link("lists", heap.add("Array", 8))
    for i, key in enumerate(["big", "small"]):
        items = lists.link(i, heap.add("Object", 8)).link(key, heap.add("Array", 8))
        for j in range(2):
            items.link(j, heap.add("Item", 100 - i))
    assert paths("Item", stdin=heap.text()) == [("lists[0].big[*]", 2), ("lists[1].small[*]", 2)]


def test_the_whole_path_is_given_for_programs():
    path = ask("heap", "-", "--retainers", "State", stdin=SHOP)["path"]
    assert [step["edge"] for step in path] == ["", "app", "ticks", "0", "context", "state"]
    assert [step["name"] for step in path] == ["global", "App", "Array", "onTick", "system / Context", "State"]
    (row,) = ask("heap", "-", "--retainers", "State", stdin=SHOP)["paths"]
    assert (row["file"], row["line"]) == ("/srv/shop.js", 7), "where onTick is defined"
    assert "Nothing is listed" in refusal("heap", "-", "--retainers", "Stat", stdin=SHOP)


def test_detached_dom_spreads_to_its_tree():
    answer = ask("heap", "-", "--detached", stdin=SHOP)
    assert [(row["name"], row["retained"]) for row in answer["classes"]] == [("Detached <li>", 140), ("Detached <ul>", 60)]
    assert (answer["detached_objects"], answer["detached_retained"]) == (2, 140)
    assert sizes("-", stdin=SHOP)["<ul>"] == (1, 60, 60)

    heap = Heap()
    heap.top.link("binding", heap.add("Node / BindingData", 50, "native", DETACHED))
    assert ask("heap", "-", stdin=heap.text())["detached_objects"] == 0


def test_long_strings_are_not_known_to_be_equal():
    heap = Shop()
    for i, size in enumerate([5000, 5000, 6000]):
        heap.top.link(i, heap.add("x" * 1024, size, "string"))
    answer = ask("heap", "-", "--duplicates", stdin=heap.text())
    rows = [(row["name"][:9], row["count"], row["wasted"], row["certain"]) for row in answer["strings"]]
    assert rows == [("xxxxxxxxx", 2, 5000, False), ("hush name", 12, 11 * 24, True)]
    assert (answer["duplicate_strings"], answer["duplicate_bytes"]) == (11, 11 * 24)


def test_the_dominator_tree_is_a_call_tree():
    found = costs("-", stdin=SHOP)
    for name, (_, own, retained) in sizes("-", stdin=SHOP).items():
        assert found["onTick()" if name == "Function" else name] == (own, retained), name
    assert "global;App;Map;Entry;Buffer 3000" in run("convert", "-", "-o", "-", "--to", "folded", stdin=SHOP).stdout


def test_two_snapshots_of_one_process(folder):
    first, second, _ = write_series(folder)
    entry = classes(second, "--base", first)["Entry"]
    assert (entry["count"], entry["added"], entry["removed"], entry["count_change"]) == (6, 4, 1, 3)
    assert (entry["added_retained"], entry["retained_change"]) == (4040, 3030)
    assert paths("Entry", second, "--base", first) == [("app.cache → Entry", 4)]
    assert paths("User", second, "--base", first) == []
    assert classes(first, "--base", second)["Entry"]["removed"] == 4


def test_three_snapshots_in_any_order(folder):
    first, second, third = write_series(folder)
    for last, *bases in (third, first, second), (third, second, first), (first, third, second):
        entry = classes(last, "--base", bases[0], "--base", bases[1])["Entry"]
        assert (entry["added"], entry["removed"], entry["count"]) == (3, 1, 9)


def test_ids_of_two_processes_are_not_compared(folder):
    first, second, _ = write_series(folder)
    other = Shop(first_id=7).write(folder / "other.heapsnapshot")
    answer = ask("heap", second, "--base", other)
    entry = next(row for row in answer["classes"] if row["name"] == "Entry")
    assert not answer["same_process"]
    assert (entry["added"], entry["removed"], entry["count_change"]) == (None, None, 3)
    assert "not of one process" in refusal("heap", second, "--base", other, "--base", first)


def test_ids_that_change_by_themselves_are_unknown(folder):
    heap = Shop()
    native = heap.top.link("binding", heap.add("Node / Realm", 50, "native"))
    first = heap.write(folder / "1.heapsnapshot")
    native.id = 90000
    assert classes(heap.write(folder / "2.heapsnapshot"), "--base", first)["Node / Realm"]["added"] is None


def test_saving_keeps_every_answer(folder):
    first, second, _ = write_series(folder)
    for path in first, second:
        run("convert", path, "-o", path.with_suffix(".json"))
    for words in [], ["--duplicates"], ["--retainers", "State"]:
        assert ask("heap", second.with_suffix(".json"), *words) == ask("heap", second, *words)
    assert ask("heap", second.with_suffix(".json"), "--base", first.with_suffix(".json")) == ask("heap", second, "--base", first)
    assert "objects and references" in run("convert", first, "-o", folder / "heap.folded").stderr


def test_stripping_removes_strings_keys_and_attributes(folder):
    first, second, _ = write_series(folder)
    for option in "--strip-urls", "--strip-paths":
        for path in first, second:
            run("convert", path, option, "-o", path.with_suffix(".json"))
        stripped = second.with_suffix(".json")
        assert "hush" not in stripped.read_text()
        assert sizes(stripped) == sizes(second)
        assert ask("heap", stripped)["duplicate_bytes"] == 11 * 24
        assert classes(stripped, "--base", first.with_suffix(".json"))["Entry"]["added"] == 4
    assert "/srv" not in stripped.read_text()


def test_stripping_removes_numeric_keys_and_cut_entries(folder):
    heap = Heap()
    heap.top.link("byPhone", heap.add("Object", 8)).link(491701234, heap.add("User", 8))
    heap.top.link("first", heap.add("Array", 8)).link(0, heap.add("Item", 8))
    heap.top.link("1 / part of key (Key @3) -> value (hush and so o", heap.add("Value", 8), "internal")
    whole = heap.write(folder / "whole.heapsnapshot")
    assert paths("User", whole) == [("byPhone[491701234]", 1)]

    stripped = folder / "stripped.json"
    run("convert", whole, "--strip-urls", "-o", stripped)
    assert "491701234" not in stripped.read_text()
    assert "hush" not in stripped.read_text()
    assert paths("Item", stripped)[0][0].endswith("[0]"), "a position is no secret"


def test_diff_does_not_doubt_exact_sizes(folder):
    first, second, _ = write_series(folder)
    report = run("diff", first, second).stdout
    assert report.startswith("The largest difference is in Buffer: +3.00 kB (+100.0%).\n")
    assert "exact" in report
    assert "noise" not in report and "Record five" not in report
    assert "within noise" not in run("diff", first, second, "--format", "markdown").stdout
    assert run("diff", first, first).stdout.startswith("No self cost differs")


def test_joined_snapshots_stay_apart(folder):
    first, second, _ = write_series(folder)
    joined = folder / "joined.json"
    run("convert", first, second, "-o", joined)
    assert sizes(joined)["Entry"] == (9, 90, 9090)
    assert not ask("heap", joined, "--base", first)["same_process"]

    last = ask("info", joined)["threads"][-1]["pid"]
    run("convert", joined, "--pid", last, "-o", folder / "cut.json")
    assert sizes(joined, "--pid", last) == sizes(folder / "cut.json")
    assert sizes(folder / "cut.json") in (sizes(first), sizes(second))


def test_strings_stay_text():
    heap = Heap()
    for i in range(2):
        heap.top.link(f"\x1b[2J<b>{i}", heap.add("=cmd()\x1b[2J<script>", 40, "string"))
    for words in ["--duplicates"], ["--retainers", "(string)"]:
        assert "\x1b" not in run("heap", "-", *words, stdin=heap.text()).stdout
        assert "<script>" not in run("heap", "-", *words, "--format", "html", stdin=heap.text()).stdout
    rows = csv.DictReader(run("heap", "-", "--duplicates", "--format", "csv", stdin=heap.text()).stdout.splitlines())
    assert not next(rows)["name"].startswith("=")


def test_a_damaged_snapshot_is_a_clear_error():
    def complaint(change):
        document = Shop().document()
        change(document)
        return refusal("heap", "-", stdin=json.dumps(document), status=3)

    def put(key, position, value):
        return complaint(lambda document: document[key].__setitem__(position, value))

    assert "edge 1 points to offset 6000000, where no node starts" in put("edges", 5, 6000000)
    assert "edge 1 points to offset 7," in put("edges", 5, 7)
    assert "edge 1 points to offset -6," in put("edges", 5, -6)
    assert "node 1 has a type that" in put("nodes", 6, 99)
    assert "node 1 has string 9999 as its name" in put("nodes", 7, 9999)
    assert "node 1 has a number that is negative" in put("nodes", 9, -1)
    assert "add up to more" in put("nodes", 9, 2**60)
    assert "an edge has string 9999" in put("edges", 4, 9999)
    assert "the nodes count" in put("nodes", 4, 2)
    assert "header counts 5" in complaint(lambda document: document["snapshot"].update(node_count=5))
    assert "header counts 5" in complaint(lambda document: document["snapshot"].update(edge_count=5))
    assert "middle of a row" in complaint(lambda document: document["edges"].pop())
    assert "lacks “to_node”" in complaint(lambda document: document["snapshot"]["meta"]["edge_fields"].pop())
    refusal("heap", "-", stdin=SHOP[:-40], status=3)


def test_other_profiles_are_refused():
    assert "not a heap snapshot" in refusal("heap", EXAMPLES / "go-wordcount.pprof")
    assert "go-wordcount" in refusal("heap", "-", "--base", EXAMPLES / "go-wordcount.pprof", stdin=SHOP)


tap.main()
