"""The ways into a profile, and the states on the way."""

import subprocess

import tap
from harness import BUILD, EXAMPLES, TIMEOUT_S, Window, wait_until
from profiles import FOLDED, write_folded


def test_the_example_opens_on_the_view_asked_for():
    with Window(EXAMPLES / "firefox-page.json.gz", view="tree") as window:
        assert window.state("status") == "ready"
        assert window.state("view") == "tree"
        assert window.title() == "firefox-page.json.gz"


def test_a_real_drop_opens_the_file(folder):
    profile = write_folded(folder, "größe #1 <b>.folded")
    with Window() as window:
        assert window.state("status") == "empty"
        window.drop(profile)
        window.expect("status", "ready")
        assert window.state("shown").startswith("100")

        recent = window.home / ".local" / "share" / "recently-used.xbel"
        wait_until(lambda: recent.exists() and "%231" in recent.read_text(), "the recent file")


def test_an_unreadable_file_is_an_error_and_keeps_what_was_open(folder):
    broken = folder / "broken.json"
    broken.write_text('{"traceEvents": [{"ph": nonsense')
    with Window(folder / "missing.json") as window:
        assert window.state("status") == "error"
        window.activate("open-path", write_folded(folder))
        assert window.state("status") == "ready"
        window.activate("open-path", broken)
        assert window.state("status") == "error"
        window.key("Escape")
        window.expect("status", "ready")
        assert window.title() == "small.folded"


def test_the_file_chooser_opens_a_file(folder):
    with Window() as window:
        window.key("ctrl+o")
        window.choose_file("Open Profile", write_folded(folder))
        window.expect("status", "ready")
        assert window.title() == "small.folded"


def test_reload_reads_the_file_again(folder):
    with Window(write_folded(folder)) as window:
        write_folded(folder, text="main;other 7\n")
        window.key("ctrl+r")
        wait_until(lambda: window.state("shown").startswith("7"), "the new total")


def test_what_is_asked_during_a_load_from_standard_input_is_kept():
    with Window("-", stdin=subprocess.PIPE, wait=False) as window:
        window.activate("search", "draw")
        window.activate("view", "tree")
        assert window.state("status") == "loading"
        window.process.stdin.write(FOLDED.encode())
        window.process.stdin.close()
        window.expect("status", "ready")
        assert window.state("view") == "tree"
        assert window.state("matches") == "1 match, 30.0%"
        assert not window.is_enabled("reload")


def test_a_load_can_be_cancelled():
    with Window("-", stdin=subprocess.PIPE, wait=False) as window:
        window.activate("cancel")
        window.expect("status", "empty")


def test_closing_during_a_load_ends_the_program():
    with Window("-", stdin=subprocess.PIPE, wait=False) as window:
        assert window.state("status") == "loading"
        window.key("ctrl+w")
        assert window.process.wait(TIMEOUT_S) == 0


def test_a_second_start_opens_a_window_in_the_first(folder):
    with Window(write_folded(folder)) as window:
        window.run(BUILD / "backdraft", write_folded(folder, "other.folded", "main 7\n"))
        window.number = 2
        window.expect("status", "ready")
        assert window.state("shown").startswith("7")


def test_an_unknown_view_is_a_usage_error():
    command = [BUILD / "backdraft", "--view", "nonsense"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "flame, tree" in done.stderr


tap.main()
