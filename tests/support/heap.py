"""Small heap snapshots in V8's format, for tests."""

import json

NODE_TYPES = ["hidden", "array", "string", "object", "code", "closure", "regexp", "number", "native", "synthetic"]
EDGE_TYPES = ["context", "element", "property", "internal", "hidden", "shortcut", "weak"]
NODE_FIELDS = ["type", "name", "id", "self_size", "edge_count", "detachedness"]
ATTACHED, DETACHED = 1, 2


class Node:
    def __init__(self, kind, name, size, id, state, line):
        self.kind, self.name, self.size, self.id, self.state, self.line = kind, name, size, id, state, line
        self.edges = []

    def link(self, name, target, kind=None):
        """Add an edge, which is an element or a property unless it has a kind. Return its target."""
        self.edges.append((kind or ("element" if isinstance(name, int) else "property"), name, target))
        return target


class Heap:
    """A root and a global object. Ids count on from `first_id`, as in one process."""

    def __init__(self, first_id=1):
        self.nodes = []
        self.next_id = first_id
        self.root = self.add("", 0, "synthetic")
        self.top = self.root.link("2", self.add("global", 10), "shortcut")

    def add(self, name, size, kind="object", state=0, line=None):
        self.nodes.append(Node(kind, name, size, self.next_id, state, line))
        self.next_id += 2
        return self.nodes[-1]

    def add_function(self, name, line, file, **captured):
        function = self.add(name, 30, "closure", line=line)
        script = function.link("shared", self.add(name, 0, "code"), "internal").link("script", self.add(file, 0, "code"), "internal")
        script.link("name", self.add(file, 0, "string"), "internal")
        context = function.link("context", self.add("system / Context", 8), "internal")
        for variable, value in captured.items():
            context.link(variable, value, "context")
        return function

    def add_entry(self, table, key, value):
        """An entry of a WeakMap."""
        pair = f"part of key ({key.name} @{key.id}) -> value ({value.name} @{value.id}) pair in WeakMap (table @{table.id})"
        key.link(f"1 / {pair}", value, "internal")
        table.link(f"2 / {pair}", value, "internal")

    def free(self, *dead):
        self.nodes = [node for node in self.nodes if node not in dead]
        for node in self.nodes:
            node.edges = [edge for edge in node.edges if edge[2] not in dead]

    def document(self):
        strings = {}
        offsets = {node: i * len(NODE_FIELDS) for i, node in enumerate(self.nodes)}

        def index(text):
            return text if isinstance(text, int) else strings.setdefault(text, len(strings))

        nodes = [(NODE_TYPES.index(n.kind), index(n.name), n.id, n.size, len(n.edges), n.state) for n in self.nodes]
        edges = [(EDGE_TYPES.index(kind), index(name), offsets[to]) for n in self.nodes for kind, name, to in n.edges]
        meta = {
            "node_fields": NODE_FIELDS,
            "node_types": [NODE_TYPES, "string", "number", "number", "number", "number"],
            "edge_fields": ["type", "name_or_index", "to_node"],
            "edge_types": [EDGE_TYPES, "string_or_number", "node"],
            "location_fields": ["object_index", "script_id", "line", "column"],
        }
        return {
            "snapshot": {"meta": meta, "node_count": len(nodes), "edge_count": len(edges)},
            "nodes": [number for row in nodes for number in row],
            "edges": [number for row in edges for number in row],
            "locations": [x for n in self.nodes if n.line for x in (offsets[n], 1, n.line - 1, 0)],
            "strings": list(strings),
        }

    def text(self):
        return json.dumps(self.document(), separators=(",", ":"))

    def write(self, path):
        path.write_text(self.text())
        return path


class Shop(Heap):
    """A program with a leak of each kind. Its secrets start with "hush"."""

    def __init__(self, first_id=1, file="/srv/shop.js"):
        super().__init__(first_id)
        app = self.app = self.top.link("app", self.add("App", 20, line=1))
        self.table = app.link("cache", self.add("Map", 16)).link("table", self.add("", 100, "array"), "internal")
        self.entries = self.add_entries(3)

        ticks = app.link("ticks", self.add("Array", 16))
        for i in range(2):
            ticks.link(i, self.add_function("onTick", 7, file, state=self.add("State", 500, line=5)))

        link = app.link("undo", self.add("Step", 12, line=3))
        for _ in range(3):
            link = link.link("previous", self.add("Step", 12, line=3))

        users = app.link("users", self.add("Object", 40))
        for i in range(12):
            users.link(f"hush{i}@example.test", self.add("User", 8)).link("name", self.add("hush name", 24, "string"))

        weak_table = app.link("stats", self.add("WeakMap", 16)).link("table", self.add("", 0, "array"), "internal")
        socket = app.link("pool", self.add("Pool", 16)).link("host", self.add("Host", 16)).link("open", self.add("Socket", 16))
        self.add_entry(weak_table, socket, self.add("Stats", 2000))

        picture = app.link("gallery", self.add("Gallery", 16)).link("slot", self.add("Picture", 700))
        app.link("header", self.add("Header", 16)).link("logo", picture)
        self.top.link("recent", self.add("WeakRef", 16)).link("target", picture, "weak")

        row = app.link("lastRow", self.add('<li class="hush">', 80, "native", DETACHED))
        row.link(1, self.add("<ul>", 60, "native")).link(1, row)
        self.top.link("body", self.add("<body>", 90, "native", ATTACHED)).link(1, self.add("<ul>", 60, "native"))

    def add_entries(self, count):
        entries = [self.add("Entry", 10, line=2) for _ in range(count)]
        for entry in entries:
            self.table.link(str(entry.id), entry, "internal").link("body", self.add("Buffer", 1000))
        return entries

    def drop_entries(self, *entries):
        self.free(*entries, *(entry.edges[0][2] for entry in entries))


def write_series(folder):
    """Three snapshots of one shop. Of four entries that come with the second, three stay."""
    shop = Shop()
    first = shop.write(folder / "1.heapsnapshot")
    added = shop.add_entries(4)
    shop.drop_entries(shop.entries[0])
    second = shop.write(folder / "2.heapsnapshot")
    shop.drop_entries(added[0], shop.entries[1])
    shop.add_entries(5)
    return first, second, shop.write(folder / "3.heapsnapshot")
