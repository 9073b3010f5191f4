"""What makes it a desktop program: memory between runs, files that change, one instance, help."""

import os
import zipfile

import tap
from harness import BUILD, EXAMPLES, Window, wait_until
from profiles import FOLDED, write_folded


def with_settings(folder):
    """Settings that outlast one run, in a file below `folder`."""
    return {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(folder)}


def test_size_panes_colors_and_symbol_folders_are_remembered(folder):
    profile = EXAMPLES / "firefox-page.json.gz"
    with Window(profile, size=(1100, 650), env=with_settings(folder)) as window:
        assert window.state("color-by") == "category"
        window.activate("show-timeline")
        window.activate("color-by", "library")
        window.activate("add-symbols", folder)

    assert f"symbol-places=[b'{folder}']" in (folder / "glib-2.0/settings/keyfile").read_text()
    with Window(profile, keeps_size=True, env=with_settings(folder)) as window:
        assert window.x.get_size(window.id) == (1100, 650)
        assert not window.state("show-timeline") and window.state("show-details")
        assert window.state("color-by") == "library"


def test_the_width_of_the_details_is_remembered(folder):
    keyfile = folder / "glib-2.0/settings/keyfile"
    keyfile.parent.mkdir(parents=True)
    keyfile.write_text("[dev/backdraft/Backdraft]\ndetails-width=500\n")
    with Window(write_folded(folder), env=with_settings(folder)) as window:
        handle = window.find("BdDetailsPane").at(across=0).moved(-1)
        window.drag(handle, handle.moved(-100))
    width = int(keyfile.read_text().partition("details-width=")[2].split()[0])
    assert 580 <= width <= 620, width


def test_a_changed_file_can_be_reloaded_or_compared(folder):
    profile = write_folded(folder)
    with Window(profile) as window:
        assert not window.is_enabled("compare-previous")
        profile.write_text(FOLDED + "main;more 100\n")
        window.expect("changed-file", profile.name)
        assert window.state("shown").startswith("100")
        window.activate("reload")
        assert window.state("shown").startswith("200") and window.state("changed-file") == ""

        # Many programs write another file and rename it.
        for before, after in (200, 300), (300, 400):
            os.replace(write_folded(folder, "new", f"main;more {after}\n"), profile)
            window.expect("changed-file", profile.name)
            window.activate("compare-previous")
            assert window.state("view") == "compare" and window.state("changed-file") == ""
            for side, total in ("b", after), ("a", before):
                window.activate("side", side)
                assert window.state("shown").startswith(str(total))


def test_a_change_during_the_load_is_noticed(folder):
    first, second = write_folded(folder), folder / "pipe"
    os.mkfifo(second)
    with Window(write_folded(folder, "other.folded")) as window:
        opening = window.spawn(BUILD / "backdraft", first, second)

        # The pipe opens once the first side has been read, and the load lasts until it is closed.
        with second.open("w") as pipe:
            first.write_text("main;more 7\n")
            pipe.write(FOLDED)
        opening.wait()
        window.number = 2
        window.expect("changed-file", first.name)


def test_archives_links_and_joined_files_are_watched(folder):
    def write_archive(text):
        with zipfile.ZipFile(folder / "new", "w") as archive:
            archive.writestr("run.folded", text)
        os.replace(folder / "new", folder / "runs.zip")

    write_archive(FOLDED)
    link = folder / "latest"
    link.symlink_to(write_folded(folder))
    with Window(folder / "runs.zip" / "run.folded") as window:
        write_archive("main 7\n")
        window.expect("changed-file", "run.folded")
        window.activate("reload")
        window.activate("join", bytes(link))
        assert window.state("changed-file") == ""

        (folder / "new").symlink_to(write_folded(folder, "b.folded", "main 9\n"))
        os.replace(folder / "new", link)
        window.expect("changed-file", "latest")
        assert not window.is_enabled("compare-previous")


def test_a_running_instance_compares_two_more_files_in_a_new_window(folder):
    first, second = write_folded(folder), write_folded(folder, "b.folded", "main 7\n")
    with Window(first) as window:
        os.utime(second, (0, 0))
        window.run(BUILD / "backdraft", "--oldest-first", first, second)
        assert window.state("view") == "flame"
        window.number = 2
        window.expect("view", "compare")
        window.settle()
        window.activate("side", "a")
        assert window.state("shown").startswith("7 ")


def test_the_shortcuts_and_about_windows_open_and_close():
    with Window() as window:
        for action, title in ("show-shortcuts", "Keyboard Shortcuts"), ("about", "About Backdraft"):
            window.activate(action)
            window.enter_dialog(title)
            window.key("Escape")
            wait_until(lambda: not window.find_dialog(title), f"{title} to close")


def test_every_view_fits_a_small_screen():
    seen = set()
    for names in ["firefox-gc.json.gz"], ["chromium-click.json.gz"] * 2:
        with Window(*(EXAMPLES / name for name in names), size=(1024, 600)) as window:
            for number in range(1, 10):
                window.activate("nth-view", number)
                seen.add(window.state("view"))
                assert window.x.get_size(window.id) == (1024, 600), window.state("view")
    assert {"flame", "chart", "allocations", "compare"} <= seen


tap.main()
