"""Cuts a raw Firefox profile down to one page's process and the time between two of its marks."""

MARGIN_MS = 20
INSTANT, INTERVAL, START, END = range(4)


def find_mark(process, name):
    for thread in process["threads"]:
        for _, time, _, _, _, *payload in thread["markers"]["data"]:
            if payload and payload[0].get("type") == "UserTiming" and payload[0]["name"] == name:
                return time
    return None


def is_within(marker, start, end):
    _, begins, ends, phase, *_ = marker
    first = ends if phase == END else begins
    last = begins if phase in (INSTANT, START) else ends
    return start <= first and last <= end


def drop_address(thread, stack):
    """Debian's Firefox has no symbols, so a sample's native leaf would be only a number."""
    prefix, frame = thread["stackTable"]["data"][stack]
    location = thread["stringTable"][thread["frameTable"]["data"][frame][0]]
    return prefix if location.startswith("0x") and prefix is not None else stack


def trim_thread(thread, start, end):
    samples = [row for row in thread["samples"]["data"] if start <= row[1] <= end]
    for row in samples:
        if row[0] is not None:
            row[0] = drop_address(thread, row[0])
    thread["samples"]["data"] = samples
    thread["markers"]["data"] = [m for m in thread["markers"]["data"] if is_within(m, start, end)]
    thread["registerTime"], thread["unregisterTime"] = start, None


def trim_counter(counter, start, end):
    """Rows hold changes, so the first one takes over the sum of all before it."""
    rows = counter["samples"]["data"]
    before = [row[1:] for row in rows if row[0] < start]
    within = [row for row in rows if start <= row[0] <= end]
    counter["samples"]["data"] = [[start, *map(sum, zip(*before))], *within] if before else within


def trim(profile, first_mark, last_mark, lead_ms):
    page = next(p for p in profile["processes"] if find_mark(p, last_mark) is not None)
    start = find_mark(page, first_mark) - lead_ms - MARGIN_MS
    end = find_mark(page, last_mark) + MARGIN_MS

    for thread in page["threads"]:
        trim_thread(thread, start, end)
    for counter in page.get("counters", []):
        trim_counter(counter, start, end)
    for library in page["libs"]:
        library["path"] = library["debugPath"] = library["name"]

    meta = page["meta"]
    meta.update(product="Firefox", shutdownTime=None, profilingEndTime=end)
    meta.update(profilingStartTime=start, contentEarliestTime=start)
    del meta["startTimeAsClockMonotonicNanosecondsSinceBoot"], page["profilingLog"]
    return page
