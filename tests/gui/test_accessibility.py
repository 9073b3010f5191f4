"""Every view through AT-SPI: names, descriptions of what is selected, and the way of Tab."""

import re

import tap
from harness import EXAMPLES
from spoken import SpokenWindow

TRACE = EXAMPLES / "chromium-click.json.gz"
CONTROLS = {"button", "checkbox", "combo box", "radio", "search box", "spin button", "text box"}
DRAWN = {"image", "grid", "tree grid", "table"}
MOST_STOPS = 80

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
        is_other_page = re.fullmatch(r"Bd\w+Page", node.name) and node.name != page
        return is_other_page or node.area is not None and 0 in node.area[2:]

    return [node for node in window.nodes() if node.area and not any(map(is_hidden, lineage(node)))]


def takes_focus(node):
    return "focusable" in node.states and all(
        "sensitive" in above.states for above in lineage(node) if above.area
    )


def has_name(node):
    return node.name.strip() and not TYPE_NAME.fullmatch(node.name)


def press_tab_until_back(window):
    stops = []
    while len(stops) < MOST_STOPS:
        window.xdotool("key", "Tab")
        window.wait_for_input()
        if (stop := window.focus()) in stops:
            assert stop == stops[0] and len(stops) > 1, "Tab is caught in a loop"
            return stops
        stops.append(stop)
    raise AssertionError("Tab does not come round")


def check_controls(window, page=None):
    stops = press_tab_until_back(window)
    nodes = list_on_show(window, page)
    reached = [node for node in nodes if node.id in stops]
    controls = [node for node in nodes if node.role in CONTROLS | DRAWN and takes_focus(node)]

    faults = [("no name", node) for node in reached + controls if not has_name(node)]
    faults += [("out of reach", n) for n in controls if n not in reached and n.name not in FRAME]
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


def test_the_views_of_a_trace():
    with SpokenWindow(TRACE) as window:
        for view in ("flame", "tree", "functions", "chart", "markers", "backtrack"):
            check_view(window, view)


def test_allocations_and_a_comparison():
    with SpokenWindow(EXAMPLES / "firefox-gc.json.gz") as window:
        check_view(window, "allocations")
        window.activate("compare-path", TRACE)
        check_view(window, "compare")


def test_the_start_page():
    with SpokenWindow() as window:
        check_controls(window, "BdStartPage")


tap.main()
