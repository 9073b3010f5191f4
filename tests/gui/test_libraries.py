"""Symbols that arrive while a profile is on show."""

import csv
import socket

import tap
from harness import TIMEOUT_S, Window
from native import build, write_profile
from profiles import write_folded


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
        window.activate("export-table-path", bytes(folder / "libraries.csv"))
        (row,) = csv.DictReader((folder / "libraries.csv").read_text().splitlines())
        assert (row["name"], row["status"]) == ("app", "dwarf")


def test_a_comparison_is_ready_only_when_all_runs_have_their_names(folder):
    binary = build(folder / "build")
    runs = [write_profile(folder / f"{side}{run}.json", binary) for side in "ab" for run in range(6)]
    with Window(f"--symbols={binary.parent}", *runs) as window:
        assert "without symbols" not in window.state("compare-warnings")
        assert "unchanged" in window.state("compare-summary")


def test_another_file_opens_and_the_window_closes_while_a_server_keeps_silent(folder):
    profile = write_profile(folder / "profile.json", build(folder / "build"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT_S)
        env = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}", "no_proxy": "*"}
        with Window("--debuginfod", profile, env=env, wait=False) as window:
            with server.accept()[0]:
                assert window.state("status") == "loading"
                window.activate("open-path", write_folded(folder))
                window.expect("status", "ready")
                assert window.title() == "small.folded"

            window.activate("open-path", write_profile(profile, build(folder / "other", "-O1")))
            with server.accept()[0]:
                window.key("ctrl+w")
                assert window.process.wait(TIMEOUT_S) == 0


tap.main()
