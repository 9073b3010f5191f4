"""The shortcuts window lists each key that the code binds."""

import re
from pathlib import Path

import tap

SOURCES = Path(__file__).resolve().parents[2] / "src"
WINDOW = SOURCES / "app" / "window" / "bd-shortcuts-window.c"

# Second spellings of keys that are listed.
ALIASES = re.compile(r"KP_.*|ISO_.*|equal")


def listed():
    keys = re.findall(r'\), "([^"]+)" }', WINDOW.read_text())
    return {key.split("...")[0] for row in keys for key in row.split()}


def texts(pattern):
    return [path.read_text() for path in SOURCES.rglob(pattern) if path != WINDOW]


def test_every_accelerator_is_listed():
    bound = set()
    for text in texts("*.ui"):
        bound |= set(re.findall(r'name="(?:trigger|accel)">(.*?)<', text))
    for text in texts("*.c"):
        bound |= set(re.findall(r'"((?:<(?:Control|Shift|Alt)>)+\w+|F\d+)"', text))
        bound |= set(re.findall(r'\{ "(\w+)", "win\.', text))

    assert len(bound) > 30
    missing = {key.replace("&lt;", "<").replace("&gt;", ">") for key in bound} - listed()
    assert not missing, missing


def test_every_key_that_a_widget_handles_is_listed():
    names = {key.rpartition(">")[2].lower() for key in listed()}
    handled = {name for text in texts("*.c") for name in re.findall(r"GDK_KEY_(\w+)", text)}

    assert len(handled) > 20
    missing = {name for name in handled if name.lower() not in names and not ALIASES.match(name)}
    assert not missing, missing


tap.main()
