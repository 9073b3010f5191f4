"""From a minified trace to the original line, with no source file on disk."""

import tap
from harness import Window
from minified import FILE, URL, Build

BUILD = Build()


def show_source(window, name):
    window.activate("search", name)
    window.activate("next-match")
    window.activate("show-source")


def test_a_folder_of_maps_is_offered_and_leads_to_the_original_line(folder):
    maps = BUILD.write_map(folder / "maps" / "app.js.map")
    with Window(BUILD.write_trace(folder / "run" / "trace.json")) as window:
        window.click(window.find("Add Source Maps…"))
        window.choose_file("Choose the Folder with the Source Maps", maps)
        show_source(window, "formatPrice")
        window.expect("source", f"{FILE}:5")

        window.activate("keep-threads", "Script")
        show_source(window, "sendAnalytics")
        window.expect("source", f"{FILE}:16")


def test_a_map_in_the_trace_needs_no_file(folder):
    metadata = {"sourceMaps": [{"url": URL, "sourceMap": BUILD.map}]}
    with Window(BUILD.write_trace(folder / "trace.json", metadata=metadata)) as window:
        show_source(window, "formatPrice")
        window.expect("source", f"{FILE}:5")


def test_the_text_of_a_script_is_shown_only_if_it_has_the_functions(folder):
    with Window(BUILD.write_trace(folder / "trace.json", text=BUILD.script)) as window:
        show_source(window, "settle")
        window.expect("source", f"{URL}:1")

    with Window(BUILD.write_trace(folder / "page.json", text="\n" + BUILD.script)) as window:
        show_source(window, "settle")
        assert "was not found" in window.state("source")


tap.main()
