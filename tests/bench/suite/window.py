"""The rows about the window, which runs on an X server of its own."""

from harness import EXAMPLES, Desktop
from session import Line

# For each part of bench-window: the work, the target in ms, and what its second figure is.
PARTS = {
    "stall": ("Longest stall while loading", 50, "until ready"),
    "views": ("Opening a view", 300, "longest stall"),
    "hover": ("Hover", 2, "GTK's share"),
    "frames": ("Frame", 16, "GTK's share"),
    "queries": ("Query", 50, "GTK's share"),
}


def create_desktop(session):
    schemas = session.build / "data" / "desktop"
    return Desktop(size=(1920, 1080), env={"GSETTINGS_SCHEMA_DIR": str(schemas)})


def measure_start(session):
    example = EXAMPLES / "firefox-page.json.gz"
    commands = (
        [session.program("bench-window"), "start", example],
        [session.program("bench-empty-window")],
    )
    with create_desktop(session) as desktop:
        # The first run fills the caches of the fonts.
        session.run(commands[0], env=desktop.env)
        ours, empty = session.compare(*commands, n_runs=7, env=desktop.env)
    yield Line(
        "Start to the first flame graph",
        example.name,
        f"{ours.ms:.0f} ms ({ours.ms / empty.ms:.2f}x)",
        f"an empty libadwaita window: {empty.ms:.0f} ms",
        "1.5x",
        ours.ms <= 1.5 * empty.ms,
    )


def run_parts(session, path, parts):
    """Yield the part, the case and two times for each line that bench-window prints."""
    options = [*session.symbol_options, *(["--cpu"] if session.counts_cpu else [])]
    with create_desktop(session) as desktop:
        command = [session.program("bench-window"), *options, ",".join(parts), path]
        _, output = session.run(command, env=desktop.env)
    for line in output.splitlines():
        part, case, ms, beside_ms = line.split("\t")
        yield part, case, float(ms), float(beside_ms)


def format_ms(ms):
    return f"{ms:.{2 if ms < 1 else 1 if ms < 20 else 0}f} ms"


def measure_window(session, parts):
    """One window serves all the parts for a file. Each case shows its slowest file."""
    results = [(path, *line) for path in session.files for line in run_parts(session, path, parts)]

    for part in parts:
        work, target_ms, beside = PARTS[part]
        cases = {}
        for path, its_part, case, ms, beside_ms in results:
            if its_part == part:
                cases.setdefault(case, []).append((ms, beside_ms, path.name))
        for case, times in cases.items():
            ms, beside_ms, name = max(times)
            figure = format_ms(ms)
            if len(times) > 1:
                figure += f" (best file: {format_ms(min(times)[0])})"
            yield Line(
                f"{work}: {case}" if case else work,
                name,
                figure,
                f"{beside}: {format_ms(beside_ms)}",
                f"{target_ms} ms",
                ms <= target_ms,
            )
