"""Save As."""

import gzip
import json

import tap
from harness import Window, wait_until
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


tap.main()
