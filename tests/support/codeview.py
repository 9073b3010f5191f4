"""Constructs PDBs, for layouts that only Microsoft's tools write and for files of any size.

All code lies in section 1, which starts at TEXT. Each module has one source file, FILE.
"""

import json
import struct
from dataclasses import dataclass

from msf import NO_STREAM, words

ID = "0302010005040706" + "08090A0B0C0D0E0F" + "1A"
TEXT = 0x1000
FILE = "C:\\src\\mill.cpp"
FIRST_ID = 0x1000
FIRST_MODULE_STREAM = 12
SET_CHUNK, ADD_OFFSET, SET_LENGTH, ADD_LINE, SET_LENGTH_AND_ADD_OFFSET = 2, 3, 4, 6, 12


def padded(data):
    return data + bytes(-len(data) % 4)


def text(name):
    return name.encode() + b"\0"


def record(kind, body=b""):
    return struct.pack("<HH", len(padded(body)) + 2, kind) + padded(body)


def procedure(name, offset, size, *children):
    fields = words([0, 0, 0, size, 0, 0, 0, offset]) + b"\1\0\0"
    return record(0x1110, fields + text(name)) + b"".join(children) + record(0x0006)


def separated(offset, size, entry):
    return record(0x1132, words([0, 0, size, 0, offset, entry]) + b"\1\0\1\0") + record(0x0006)


def site(inlinee, annotations, *children):
    """Each of the annotations' numbers is below 128."""
    head = record(0x114D, words([0, 0, inlinee]) + bytes(annotations))
    return head + b"".join(children) + record(0x114E)


def subsection(kind, numbers):
    return words([kind, 4 * len(numbers), *numbers])


def lines(offset, size, line):
    return subsection(0xF2, [offset, 1, size, 0, 1, 20, 0, line])


def definitions(line_by_inlinee):
    entries = [word for inlinee, line in line_by_inlinee.items() for word in (inlinee, 0, line)]
    return subsection(0xF6, [0, *entries])


def structure(name):
    return record(0x1505, bytes(18) + text(name))


def method(name, class_id):
    return record(0x1602, words([class_id, 0]) + text(name))


def function(name, scope_id=0):
    return record(0x1601, words([scope_id, 0]) + text(name))


def string(name, list_id=0):
    return record(0x1605, words([list_id]) + text(name))


@dataclass
class Module:
    name: str
    code: range
    symbols: bytes = b""
    subsections: bytes = b""


def table(records, hint_stream):
    """Return the stream of types or of ids, and that of its hints."""
    hints, offset = [], 0
    for number, one in enumerate(records, FIRST_ID):
        if not hints or offset - hints[-1] >= 8192:
            hints += [number, offset]
        offset += len(one)
    header = [20040203, 56, FIRST_ID, FIRST_ID + len(records), offset, hint_stream]
    return words([*header, 4, 0, 0, 0, 0, 4 * len(hints), 0, 0]) + b"".join(records), words(hints)


def list_publics(name_by_offset):
    """Return the address map and the records."""
    records, offsets = bytearray(), []
    for offset, name in sorted(name_by_offset.items()):
        offsets.append(len(records))
        records += record(0x110E, words([2, offset]) + b"\1\0" + text(name))
    return words([0, 4 * len(offsets), 0, 0, 0, 0, 0, *offsets]), records


def describe_modules(modules, has_omap):
    """Return the DBI stream."""
    entries, contributions = bytearray(), bytearray(words([0xF12EBA2D]))
    for number, module in enumerate(modules):
        sizes = 4 + len(module.symbols), 0, 16 + len(module.subsections)
        fields = struct.pack("<34xH3I16x", FIRST_MODULE_STREAM + number, *sizes)
        entries += padded(fields + 2 * text(module.name))
        contributions += words([1, module.code.start, len(module.code), 0x60000020, number, 0, 0])

    debug = [NO_STREAM] * 11
    debug[3], debug[10 if has_omap else 5] = 11 if has_omap else NO_STREAM, 10
    header = [0xFFFFFFFF, 19990903, 0x1A, NO_STREAM, 7, 8, len(entries), len(contributions)]
    header += [0, 0, 0, 0, 22, 0, 0x86640000, 0]
    return words(header) + entries + contributions + struct.pack("<11H", *debug)


def streams(modules, types=(), ids=(), publics=None, omap=()):
    """Yield a PDB's streams. Its table of strings has FILE, and then the modules' names."""
    type_stream, type_hints = table(types, 5)
    id_stream, id_hints = table(ids, 6)
    strings = b"".join(map(text, [FILE, *(module.name for module in modules)]))

    # The age here is higher than the one that counts.
    info = words([20000404, 0, 0x1B]) + bytes(range(16))
    yield from (b"", info + words([7]) + text("/names") + words([1, 1, 1, 1, 0, 0, 9]), type_stream)
    yield from (describe_modules(modules, bool(omap)), id_stream, type_hints, id_hints)
    yield from list_publics(publics or {})
    yield words([0xEFFEEFFE, 1, len(strings)]) + strings
    yield struct.pack("<8sII24x", b".text", 1 << 30, TEXT)
    yield words([word for pair in omap for word in pair])
    for module in modules:
        yield words([4]) + module.symbols + subsection(0xF4, [0, 0]) + module.subsections


def write_profile(path, library, addresses):
    """Write a raw Firefox profile with one sample at each of the addresses in a library."""

    def columns(schema, rows):
        return {"schema": {name: column for column, name in enumerate(schema)}, "data": rows}

    start, rows = 0x7FF600000000, range(len(addresses))
    thread = {
        "name": "GeckoMain",
        "pid": 1,
        "tid": 1,
        "samples": columns(["stack", "time"], [[row, row] for row in rows]),
        "stackTable": columns(["prefix", "frame"], [[None, row] for row in rows]),
        "frameTable": columns(["location"], [[row] for row in rows]),
        "stringTable": [hex(start + address) for address in addresses],
    }
    libraries = [{"start": start, "end": start + (1 << 31), "offset": 0, **library}]
    meta = {"version": 34, "startTime": 0, "interval": 1}
    path.write_text(json.dumps({"libs": libraries, "meta": meta, "threads": [thread]}))
    return path


def library(name, breakpad_id=ID):
    names = {"name": f"{name}.dll", "path": f"C:\\app\\{name}.dll", "debugName": f"{name}.pdb"}
    return {**names, "codeId": "5F3E1A2B9000", "breakpadId": breakpad_id}
