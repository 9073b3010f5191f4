"""Export Image."""

from xml.etree import ElementTree

import tap
from harness import EXAMPLES, Window
from locales import german


def export(window, path):
    """Return all that the image says."""
    window.activate("export-image-path", path)
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_a_flame_graph_keeps_its_zoom(folder):
    profile = folder / "stacks.txt"
    profile.write_text("main;parse 30\nmain;draw;blend 10\n")
    with Window(profile, view="flame") as window:
        assert {"Flame graph: stacks.txt", "parse", "blend"} <= set(export(window, folder / "whole.svg"))
        window.activate("search", "blend")
        window.activate("next-match")
        window.activate("zoom-to-selection")
        zoomed = export(window, folder / "zoomed.svg")
        assert "blend" in zoomed and "parse" not in zoomed and "Zoomed in on 25.0% of the graph." in zoomed
        window.activate("view", "tree")
        assert not window.is_enabled("export-image")


def test_the_other_views(folder):
    with Window(EXAMPLES / "firefox-gc.json.gz") as window:
        for view in ("chart", "allocations"):
            window.activate("view", view)
            assert export(window, folder / f"{view}.svg")[0] == f"{view.title()}: firefox-gc.json.gz"
        window.activate("open-path", EXAMPLES / "chromium-click.json.gz")
        window.activate("view", "backtrack")
        assert "Critical path" in export(window, folder / "path.svg")


def test_a_comparison(folder):
    before, after = folder / "a.txt", folder / "b.txt"
    before.write_text("main;parse 3000\n")
    after.write_text("main;parse 9000\n")
    with Window(before, after, view="compare") as window:
        window.activate("compare-view", "flame")
        assert "+ parse" in export(window, folder / "change.svg")


def test_images_do_not_depend_on_the_locale(folder):
    def write_all(name, env):
        said = {}
        with Window(EXAMPLES / "firefox-gc.json.gz", env=env) as window:
            for view in ("flame", "chart", "allocations"):
                window.activate("view", view)
                said[view] = export(window, folder / f"{name}-{view}.svg")
            window.activate("open-path", EXAMPLES / "chromium-click.json.gz")
            window.activate("view", "backtrack")
            said["backtrack"] = export(window, folder / f"{name}-backtrack.svg")
            window.activate("open-path", damaged)
            window.activate("view", "flame")
            said["warning"] = export(window, folder / f"{name}-warning.svg")
        return said

    damaged = folder / "damaged.folded"
    damaged.write_text("main;a 1\n" * 50 + "no weight here\n" + "main;b 1\n" * 50)
    english, in_german = write_all("en", {}), write_all("de", german())
    assert any(text.startswith("Warning: Skipped") for text in english["warning"]), english["warning"]
    for view, texts in english.items():
        assert in_german[view] == texts, (view, set(in_german[view]) ^ set(texts))


tap.main()
