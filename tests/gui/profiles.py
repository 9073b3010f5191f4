"""Small profiles whose numbers can be worked out by hand."""

import json

FOLDED = """\
main;parse;read_header 10
main;parse;read_body 50
main;render;draw 30
main;cleanup 10
"""


def write_folded(folder, name="small.folded", text=FOLDED):
    path = folder / name
    path.write_text(text)
    return path


def write_cpuprofile(folder):
    """A sample each millisecond: 40 in `first`, then 40 in `second`, then 20 idle."""
    names = ["(root)", "first", "second", "(idle)"]
    nodes = [
        {
            "id": number,
            "callFrame": {"functionName": name, "url": "" if "(" in name else "file:///app.js"},
            "children": [2, 3, 4] if number == 1 else [],
        }
        for number, name in enumerate(names, 1)
    ]
    profile = {
        "nodes": nodes,
        "startTime": 0,
        "endTime": 100_000,
        "samples": [2] * 40 + [3] * 40 + [4] * 20,
        "timeDeltas": [0] + [1000] * 99,
    }
    path = folder / "small.cpuprofile"
    path.write_text(json.dumps(profile))
    return path
