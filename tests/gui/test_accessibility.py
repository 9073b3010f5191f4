"""Every view, dialog and popover through AT-SPI: names, descriptions, and the way of Tab."""

import re
import zipfile

import tap
from harness import EXAMPLES, wait_until
from spoken import SpokenWindow

TRACE = EXAMPLES / "chromium-click.json.gz"
CONTROLS = {"button", "checkbox", "combo box", "radio", "search box", "spin button", "text box"}
DRAWN = {"image", "grid", "tree grid", "table"}
ROWS = {"list item", "menu item", "check menu item", "radio menu item"}
MOST_STOPS = 120

# GTK leaves these to the keys of the desktop.
FRAME = {"Minimize", "Maximize", "Close"}

# Without a name, GTK gives that of the widget's type.
TYPE_NAME = re.compile(r"(Gtk|Adw|Bd)[A-Z]\w+")


def lineage(node):
    while node:
        yield node
        node = node.parent


def list_on_show(window, page=None):
    """The pages of a stack stay in the tree while they are hidden."""

    def is_hidden(node):
        is_other_page = re.fullmatch(r"Bd(?!Section)\w+Page", node.name) and node.name != page
        return is_other_page or node.area is not None and 0 in node.area[2:]

    return [node for node in window.nodes() if node.area and not any(map(is_hidden, lineage(node)))]


def takes_focus(node):
    return "focusable" in node.states and all(
        "sensitive" in above.states for above in lineage(node) if above.area
    )


def has_name(node):
    """GTK 4.8 makes "_Close Close" of a label with a mnemonic."""
    is_garbled = node.role in CONTROLS and re.fullmatch(r"(.*)_(.*) \1\2|_.*", node.name)
    return node.name.strip() and not TYPE_NAME.fullmatch(node.name) and not is_garbled


def press_tab_until_back(window, key="Tab"):
    stops = []
    while len(stops) < MOST_STOPS:
        window.x.press(*key.split("+"))
        window.wait_for_input(window.id)
        if (stop := window.focus()) in stops:
            assert stop == stops[0], f"{key} is caught in a loop"
            return stops
        stops.append(stop)
    raise AssertionError("Tab does not come round")


def check_controls(window, page=None):
    stops = press_tab_until_back(window)
    assert len(stops) > 1, "Tab does not move"
    back = press_tab_until_back(window, "shift+Tab")
    nodes = list_on_show(window, page)
    reached = [node for node in nodes if node.id in stops]
    controls = [node for node in nodes if node.role in CONTROLS | DRAWN and takes_focus(node)]

    faults = [("no name", node) for node in reached + controls if not has_name(node)]
    faults += [("out of reach", n) for n in controls if n not in reached and n.name not in FRAME]
    faults += [("not on the way back", n) for n in controls if n in reached and n.id not in back]
    assert not faults, (page, [(why, node.role, node.name) for why, node in faults])
    return [node for node in reached if node.role in DRAWN]


def check_view(window, view):
    window.activate("view", view)
    page = f"Bd{view.title()}Page"
    # GTK does not announce a focus that was taken before the view was on show.
    window.key("Down", "Down", "Tab", "shift+Tab")
    focus = window.focus()
    drawn = {node.id: node for node in check_controls(window, page)}
    assert all(node.description for node in drawn.values()), view
    assert focus in drawn, f"{view} does not start with the focus in its main part"

    window.activate("focus-view")
    window.key("Up")
    moved = next(node for node in window.nodes() if node.id == focus)
    assert moved.description != drawn[focus].description, f"{view} does not tell of its selection"


def check_popup(window, expected, covered=()):
    """Check the dialog or popover that has the focus, which must hold the `expected` name."""
    stops = press_tab_until_back(window)
    everything = window.nodes()
    focus = next(node for node in everything if node.id == stops[0])
    popup = next(n for n in lineage(focus) if n.role in ("window", "dialog", "menu") or n.name == "GtkPopover")
    nodes = [node for node in everything if popup in lineage(node) and is_on_show(node)]
    nodes = [node for node in nodes if node.id not in covered]
    controls = [node for node in nodes if node.role in CONTROLS | DRAWN | ROWS and takes_focus(node)]
    reached = [node for node in nodes if node.id in stops]

    faults = [("no name", node) for node in reached + controls if not has_name(node)]
    faults += [("out of reach", node) for node in controls if node not in reached and not is_reached_otherwise(node, reached)]
    assert not faults, (expected, [(why, node.role, node.name) for why, node in faults])
    assert len(reached) == len(stops), f"Tab leaves the popup with {expected}"
    assert expected in [node.name for node in nodes], [node.name for node in reached]
    return reached


def is_on_show(node):
    return node.area and not any(above.area and 0 in above.area[2:] for above in lineage(node))


def is_reached_otherwise(node, reached):
    """The arrow keys go through a list or a group of radio buttons, and change a number."""
    has_arrows = node.role in ("list item", "radio", "checkbox") and any(
        other.parent is node.parent and other.role == node.role for other in reached
    )
    is_part = any(above.role in ("spin button", "combo box") for above in lineage(node.parent))
    return has_arrows or is_part or node.name in FRAME


def open_dialog(window, action, value=None):
    window.activate(action, value)
    dialogs = wait_until(lambda: set(window.list_x_windows()) - {window.id}, action)
    window.focus_on(*dialogs)


def close_popup(window):
    window.dismiss()
    wait_until(lambda: window.list_x_windows() == [window.id], "Escape to close the popup")


def check_dialog(window, expected, action, value=None):
    open_dialog(window, action, value)
    reached = check_popup(window, expected)
    close_popup(window)
    return reached


def tab_to(window, name):
    """Press Tab until the focus is on a control whose name starts so."""
    ids = [node.id for node in window.nodes() if node.name.startswith(name) and takes_focus(node)]
    for _ in range(MOST_STOPS):
        window.x.press("Tab")
        window.wait_for_input(window.id)
        if window.focus() in ids:
            return
    raise AssertionError(f"Tab does not reach {name}")


def check_popover(window, expected, opener, submenu=None):
    """Open it by a key. Escape must close it, and give the focus back."""
    before = window.focus()
    window.key(opener)
    wait_until(lambda: len(window.list_x_windows()) > 1, f"the popover with {expected}")
    items = check_popup(window, expected)
    if submenu:
        tab_to(window, submenu.split()[0])
        window.key("Right")
        check_popup(window, submenu, covered=[item.id for item in items])
    window.key("Escape")
    wait_until(lambda: window.list_x_windows() == [window.id], "Escape to close the popover")
    wait_until(lambda: window.focus() == before, f"the focus to return from {expected}")


def check_button(window, name, expected):
    tab_to(window, name)
    check_popover(window, expected, "space")


def test_the_views_of_a_trace():
    with SpokenWindow(TRACE) as window:
        for view in ("flame", "tree", "functions", "chart", "markers", "backtrack"):
            check_view(window, view)


def test_allocations_and_a_comparison():
    with SpokenWindow(EXAMPLES / "firefox-gc.json.gz") as window:
        check_view(window, "allocations")
        window.activate("compare-path", TRACE)
        check_view(window, "compare")


def test_dialogs(folder):
    with zipfile.ZipFile(folder / "runs.zip", "w") as archive:
        archive.writestr("first.txt", "main 1\n")
        archive.writestr("second.txt", "main 2\n")

    with SpokenWindow(TRACE) as window:
        window.activate("add-symbols", folder)
        check_dialog(window, f"Forget {folder}", "show-libraries")
        check_dialog(window, "Close", "show-warnings")
        check_dialog(window, "Pattern", "transform", "only")
        check_dialog(window, "Legal", "about")
        rows = check_dialog(window, "Search", "show-shortcuts")
        assert ("Reload", "Ctrl + R") in [(row.name, row.description) for row in rows]

        open_dialog(window, "edit")
        check_popup(window, "Keep Only Threads with These Markers")
        tab_to(window, "Labels")
        window.key("space")
        window.key("Down")
        focus = window.focus()
        assert [node.name for node in window.nodes() if node.id == focus] == ["Firefox"]
        window.key("Escape")
        close_popup(window)

        check_dialog(window, "second.txt", "open-path", folder / "runs.zip")
        window.key("Down", "Down")
        assert window.state("selection"), "the view has not got the focus back"


def test_popovers():
    with SpokenWindow(EXAMPLES / "firefox-page.json.gz", view="allocations") as window:
        check_button(window, "How to Record", "Copy Command")
        window.activate("view", "flame")
        window.activate("open-path", TRACE)
        window.key("Down", "Down", "Tab", "shift+Tab")
        check_popover(window, "Merge Function", "Menu", submenu="Focus on Subtree")
        check_button(window, "Threads:", "Search threads")
        check_button(window, "Recent Files", TRACE.name)
        check_button(window, "Main Menu", "Keyboard Shortcuts")
        for view, item in (("tree", "Copy Table"), ("chart", "Zoom to This")):
            window.activate("view", view)
            window.key("Tab", "shift+Tab")
            check_popover(window, item, "Menu")
        check_button(window, "Chart Menu", "Expand All")


def test_the_popovers_of_a_comparison():
    with SpokenWindow(TRACE, TRACE) as window:
        check_button(window, "A before", "Close This Side")
        check_button(window, "Options", "Name of the marker")


def test_the_start_page():
    with SpokenWindow() as window:
        check_controls(window, "BdStartPage")


tap.main()
