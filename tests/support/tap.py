"""Runs a script's test_* functions and reports them as TAP, which meson counts."""

import inspect
import sys
import tempfile
import traceback
from pathlib import Path


class Skip(Exception):
    """Raised by a test that cannot run here, with the reason."""


def main():
    """Run the tests named on the command line, or all. One with a parameter gets a scratch folder."""
    tests = [
        (name, test)
        for name, test in vars(sys.modules["__main__"]).items()
        if name.startswith("test_") and name in (sys.argv[1:] or [name])
    ]
    print(f"1..{len(tests)}")
    failed = False
    for number, (name, test) in enumerate(tests, 1):
        try:
            with tempfile.TemporaryDirectory() as scratch:
                test(*[Path(scratch) for _ in inspect.signature(test).parameters])
            print(f"ok {number} {name}", flush=True)
        except Skip as reason:
            print(f"ok {number} {name} # SKIP {reason}", flush=True)
        except Exception:
            failed = True
            traceback.print_exc()
            print(f"not ok {number} {name}", flush=True)
    sys.exit(failed)
