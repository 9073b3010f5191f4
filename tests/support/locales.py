"""The environments of users with other locales."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path

import tap

LOCALES = tempfile.TemporaryDirectory()


@functools.cache
def german():
    """Return the environment of a German user."""
    env = {"LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de"}
    if "de_DE.utf8" in subprocess.run(["locale", "-a"], capture_output=True, text=True, check=False).stdout:
        return env

    folder = Path(LOCALES.name) / env["LC_ALL"]
    if shutil.which("localedef"):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder], capture_output=True, check=False)
    if not (folder / "LC_MESSAGES").exists():
        raise tap.Skip("there is no German locale, and localedef cannot make one")
    return {**env, "LOCPATH": LOCALES.name}
