"""No result depends on the number of threads. `./dev races` looks for races in the same runs."""

import shutil

import tap
from cli import EXAMPLES, FIXTURES, run

RECORDINGS = (
    EXAMPLES / "firefox-page.json.gz",
    EXAMPLES / "chromium-click.json.gz",
    EXAMPLES / "go-wordcount.pprof",
    FIXTURES / "perf-compressed.data",
    FIXTURES / "saved-v1-trace.json.gz",
)


def run_on(n_threads, *words):
    return run(*words, env={"BACKDRAFT_THREADS": str(n_threads)}).stdout


def test_a_batch(folder):
    (folder / "in").mkdir()
    for recording in RECORDINGS:
        shutil.copy(recording, folder / "in")

    def convert(n_threads, n_jobs):
        out = folder / f"out{n_threads}"
        run_on(n_threads, "convert", folder / "in", "--out-dir", out, "--jobs", n_jobs)
        return {path.name: path.read_bytes() for path in out.glob("*.gz")}

    alone = convert(1, 1)
    assert len(alone) == len(RECORDINGS)
    assert convert(6, 3) == alone


def test_analyses():
    firefox, chromium = RECORDINGS[:2]
    for words in (
        ("markers", firefox),
        ("top", chromium, "--within-markers", "RunTask"),
        ("diff", chromium, chromium),
    ):
        assert run_on(4, *words) == run_on(1, *words), words


tap.main()
