"""Symbols that arrive while a profile is on show."""

import tap
from harness import Window
from native import build, write_profile


def test_the_selection_and_the_history_outlast_new_symbols(folder):
    binary = build(folder / "build")
    with Window(write_profile(folder / "profile.json", binary), view="functions") as window:
        window.activate("invert")
        window.key("Down")
        assert window.state("selection").startswith("app+0x")

        window.activate("add-symbols", bytes(binary.parent))
        assert window.state("selection") in ("main", "digest")
        assert window.is_enabled("undo")
        window.activate("show-libraries")


def test_a_comparison_is_ready_only_when_all_runs_have_their_names(folder):
    binary = build(folder / "build")
    runs = [write_profile(folder / f"{side}{run}.json", binary) for side in "ab" for run in range(6)]
    with Window(f"--symbols={binary.parent}", *runs) as window:
        assert "without symbols" not in window.state("compare-warnings")
        assert "unchanged" in window.state("compare-summary")


tap.main()
