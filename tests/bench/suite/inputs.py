"""Generated and compressed inputs. Each is made when it is first asked for, and kept in a cache."""

import hashlib
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import etl
import generators
import workload

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "backdraft-bench"


def find_folder(*facts):
    """A folder of the cache for what was made from `facts`, so that nothing stale is ever used."""
    folder = CACHE / hashlib.sha256(repr(facts).encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def create(path):
    partial = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            yield file
        partial.rename(path)
    finally:
        partial.unlink(missing_ok=True)


def generate(name, scale):
    sources = [Path(module.__file__).read_bytes() for module in (generators, workload, etl)]
    path = find_folder(sources, round(scale, 6)) / name
    if not path.exists():
        with create(path) as file:
            for part in generators.GENERATORS[name](workload.Workload(), scale):
                file.write(part.encode() if isinstance(part, str) else part)
    return path


def compress(source, program):
    status = source.stat()
    path = find_folder(source.resolve(), status.st_size, status.st_mtime_ns) / program
    if not path.exists():
        with create(path) as file, source.open("rb") as plain:
            subprocess.run([program, "-c"], stdin=plain, stdout=file, check=True)
    return path
