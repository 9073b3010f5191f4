"""A small shop as esbuild minifies it, and recordings of it whose samples lie in known places."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from native import tool

URL = "https://shop.test/assets/app.js?v=2"
PRIVATE = "the discount for staff"
SOURCE = f"""\
// Only the sources know {PRIVATE}.
const banner = "{"€" * 130}";
function formatPrice(amount) {{
  const whole = Math.trunc(amount);
  const cents = Math.round((amount - whole) * 100);
  return whole + "." + cents;
}}
const sumRows = (rows, tax) =>
  rows.reduce((sum, row) => sum + row * tax, 0);
class Ledger {{
  settle(rows) {{ return formatPrice(sumRows(rows, 2)); }}
  constructor(rows) {{
    this.rows = rows.toSorted();
  }}
}}
function sendAnalytics(rows) {{ return new Ledger(rows).settle(rows); }}
globalThis.shop = [banner, banner, formatPrice, sumRows, Ledger, sendAnalytics];
"""
FILE = "shop.js"
LINES = {"formatPrice": 3, "sumRows": 8, "settle": 11, "Ledger": 12, "sendAnalytics": 16}


class Build:
    """The script and its map. `functions` has the minified name and the column of each, from 0."""

    def __init__(self, source=SOURCE):
        with TemporaryDirectory() as folder:
            Path(folder, FILE).write_text(source, encoding="utf-8")
            options = "--bundle", "--minify", "--sourcemap", "--charset=utf8", "--log-level=error"
            tool("esbuild", FILE, *options, "--outfile=app.js", cwd=folder)
            self.script = Path(folder, "app.js").read_text(encoding="utf-8")
            self.map = json.loads(Path(folder, "app.js.map").read_text(encoding="utf-8"))

        names = re.search(r"shop=\[\w+,\w+,(\w+),(\w+),(\w+),(\w+)\]", self.script).groups()
        heads = f"function {names[0]}", f" {names[1]}=", "constructor", f"function {names[3]}"
        originals = "formatPrice", "sumRows", "Ledger", "sendAnalytics"
        self.functions = {"settle": ("settle", self.find("{settle(") + len("{settle"))}
        for original, name, head in zip(originals, names, heads):
            self.functions[original] = name, self.find(head + "(") + len(head)

    def find(self, text):
        return self.script.index(text)

    def write_map(self, path, **changes):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({**self.map, **changes}))
        return path.parent

    def trace(self, url=URL, map_url=None, text=None, metadata=None):
        """formatPrice has 3 samples on line 4 and 5 on line 5, and each other function has 1."""
        order = "sendAnalytics", "Ledger", "settle", "sumRows", "formatPrice"
        nodes = [{"id": 1, "callFrame": {"functionName": "(root)", "scriptId": 0}}]
        for parent, original in enumerate(order, 1):
            name, column = self.functions[original]
            frame = {"functionName": name, "scriptId": 7, "url": url, "lineNumber": 0, "columnNumber": column}
            nodes.append({"id": parent + 1, "parent": parent, "callFrame": frame})

        columns = [0] * 4 + [self.find("trunc(") + 1] * 3 + [self.find("round(") + 1] * 5
        chunk = {"cpuProfile": {"nodes": nodes, "samples": [2, 3, 4, 5] + [6] * 8}, "timeDeltas": [1000] * 12}
        chunk.update(lines=[int(column > 0) for column in columns], columns=columns)
        script = {"isolate": "1", "scriptId": 7}
        rundown = "disabled-by-default-devtools.v8-source-rundown"
        events = [("P", "Profile", "v8", {"startTime": 0}), ("P", "ProfileChunk", "v8", chunk)]
        events.append(("X", "ScriptCatchup", rundown, {**script, "url": url, "sourceMapUrl": map_url}))
        for index, piece in enumerate([text[:100], text[100:]] if text else []):
            data = {**script, "splitIndex": index, "splitCount": 2, "sourceText": piece}
            events.append(("X", "LargeScriptCatchup", rundown + "-sources", data))

        common = {"pid": 1, "tid": 1, "ts": 0, "dur": 0, "id": 1}
        rows = [{"ph": ph, "name": name, "cat": cat, "args": {"data": data}, **common} for ph, name, cat, data in events]
        return json.dumps({"metadata": metadata or {}, "traceEvents": rows})

    def write_trace(self, path, **options):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.trace(**options))
        return path
