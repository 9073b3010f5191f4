"""Save As."""

import gzip
import json

import tap
from cli import run
from harness import EXAMPLES, Window, wait_until
from locales import german
from profiles import write_folded


def test_the_suffix_chooses_the_format_and_the_input_is_safe(folder):
    profile = write_folded(folder)
    original = profile.read_bytes()
    saved = folder / "saved.json.gz"
    with Window(profile) as window:
        shown = window.state("shown")
        window.activate("save-path", saved)
        wait_until(saved.exists, "the saved file")
        assert json.loads(gzip.decompress(saved.read_bytes()))["backdraft"]["version"] == 2

        window.activate("save-path", folder / "copy.folded")
        wait_until((folder / "copy.folded").exists, "the folded stacks")
        window.activate("save-path", profile)
        window.activate("open-path", saved)
        assert window.state("shown") == shown
    assert profile.read_bytes() == original


def test_a_german_window_saves_what_convert_writes(folder):
    cut = folder / "cut.json.gz"
    cut.write_bytes((EXAMPLES / "chromium-click.json.gz").read_bytes()[:-5000])
    for profile in cut, EXAMPLES / "firefox-gc.json.gz":
        saved, converted = folder / f"saved-{profile.name}", folder / f"converted-{profile.name}"
        run("convert", profile, "-o", converted)
        with Window(profile, env=german()) as window:
            window.activate("save-path", saved)
            wait_until(saved.exists, "the saved file")
        assert saved.read_bytes() == converted.read_bytes(), profile


def test_a_joined_file_is_safe_too(folder):
    joined = write_folded(folder, "joined.folded", "main;paint 9\n")
    with Window(write_folded(folder)) as window:
        window.activate("join", joined)
        window.activate("save-path", joined)
        window.find_dialog("Could Not Save")
    assert joined.read_text() == "main;paint 9\n"


tap.main()
