"""DWARF unwinding, on programs assembled here and on stack dumps written to match them."""

import os
import shutil
import struct
import subprocess
from collections import namedtuple

import tap
from cli import ask, costs, run

# Functions lie 0x100 apart. `outer` finds its frame through the frame pointer, which `middle` has
# saved and then used for something else; `leaf` has no frame.
X86_64 = """
function _start, 0x000; .cfi_undefined %rip; call outer; end _start
function outer, 0x100; .cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16; call middle; end outer
function middle, 0x200; .cfi_def_cfa_offset 32; .cfi_offset %rbp, -16; call leaf; end middle
function leaf, 0x300; nop; end leaf
"""
AARCH64 = """
function _start, 0x000; .cfi_undefined x30; bl outer; end _start
function outer, 0x100; .cfi_def_cfa x29, 16; .cfi_offset x29, -16; .cfi_offset x30, -8
  bl middle; end outer
function middle, 0x200; .cfi_negate_ra_state; .cfi_def_cfa_offset 32; .cfi_offset x29, -16
  .cfi_offset x30, -8; bl leaf; end middle
function leaf, 0x300; nop; end leaf
"""
MACROS = r"""
.macro function name, place
.org \place; .globl \name; .type \name, %function; \name: .cfi_startproc
.endm
.macro end name
.cfi_endproc; .size \name, . - \name
.endm
"""

TEXT = 0x10000
MAPPED = 0x7F0000000000
STACK = 0x7FFC00000000
SIGNATURE = 0x2A << 48  # of AArch64's pointer authentication
BUILD_ID = "ab" * 20
WHOLE = {"leaf": (1, 1), "middle": (0, 1), "outer": (0, 1), "_start": (0, 1)}

Machine = namedtuple("Machine", "name source mask registers stack")


def after_call(function, call_bytes):
    return MAPPED + TEXT + function * 0x100 + call_bytes


X86_64_MACHINE = Machine(
    "x86_64",
    X86_64,
    0xFF0FFF,
    {6: 123, 7: STACK, 8: MAPPED + TEXT + 0x300},
    [after_call(2, 5), 0, 0, STACK + 56, after_call(1, 5), 0, 0, 0, after_call(0, 5)],
)
AARCH64_MACHINE = Machine(
    "aarch64",
    AARCH64,
    (1 << 33) - 1,
    {29: 123, 30: after_call(2, 4), 31: STACK, 32: MAPPED + TEXT + 0x300},
    [0, 0, STACK + 48, after_call(1, 4) | SIGNATURE, 0, 0, 0, after_call(0, 4)],
)


def assemble(folder, machine, prelude="", build_id=BUILD_ID):
    if not (shutil.which("clang") and shutil.which("ld.lld")):
        raise tap.Skip("needs clang and lld")
    (folder / "app.s").write_text(prelude + MACROS + machine.source)
    command = ["clang", f"--target={machine.name}-linux-gnu", "-fuse-ld=lld", "-nostdlib", "-static"]
    command += [f"-Wl,--build-id=0x{build_id},-Ttext={0x400000 + TEXT:#x},-zmax-page-size=65536"]
    subprocess.run([*command, "app.s", "-o", "app"], cwd=folder, check=True)


def record(kind, misc, body):
    body += bytes(-len(body) % 8)
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def write_recording(folder, machine, n_words=None):
    """Write one sample in `leaf`, as `perf record --buildid-mmap -o -` would."""
    fields = 0x1 | 0x2 | 0x1000 | 0x2000  # IP, TID, REGS_USER, STACK_USER
    attr = struct.pack("<IIQQQ48xQQ", 1, 96, 0, 1000, fields, machine.mask, 0)
    mapping = struct.pack("<IIQQQI", 1, 1, MAPPED, 0x20000, 0, 20) + bytes.fromhex(BUILD_ID)
    mapping += struct.pack("<II", 5, 2) + bytes(folder / "app") + b"\0"
    registers = [machine.registers.get(bit, 0) for bit in range(64) if machine.mask >> bit & 1]
    stack = machine.stack[:n_words]
    words = [MAPPED + TEXT + 0x300, 1 << 32 | 1, 2, *registers]
    words += [8 * len(stack), *stack, 8 * len(stack)]

    path = folder / "perf.data"
    path.write_bytes(
        struct.pack("<8sQ", b"PERFILE2", 16)
        + record(64, 0, attr)
        + record(80, 0, struct.pack("<QI16s", 6, 16, machine.name.encode()))
        + record(10, 0x4002, mapping)
        + record(9, 2, struct.pack(f"<{len(words)}Q", *words))
    )
    return path


def test_x86_64(folder):
    assemble(folder, X86_64_MACHINE)
    assert costs(write_recording(folder, X86_64_MACHINE), "--metric", "samples") == WHOLE
    assert run("top", folder / "perf.data").stderr == ""


def test_aarch64(folder):
    assemble(folder, AARCH64_MACHINE)
    assert costs(write_recording(folder, AARCH64_MACHINE), "--metric", "samples") == WHOLE
    assert run("top", folder / "perf.data").stderr == ""


def test_debug_frame(folder):
    assemble(folder, X86_64_MACHINE, prelude=".cfi_sections .debug_frame")
    assert costs(write_recording(folder, X86_64_MACHINE), "--metric", "samples") == WHOLE


def test_short_dump(folder):
    assemble(folder, X86_64_MACHINE)
    path = write_recording(folder, X86_64_MACHINE, n_words=4)
    assert set(costs(path, "--metric", "samples")) == {"leaf", "middle"}
    assert "too little of them was copied: 1 of 1" in run("top", path).stderr


def test_rebuilt_binary(folder):
    assemble(folder, X86_64_MACHINE, build_id="cd" * 20)
    path = write_recording(folder, X86_64_MACHINE)
    assert list(costs(path, "--metric", "samples").values()) == [(1, 1)]
    assert "needs the recorded build of app" in run("top", path).stderr


def test_an_unchanged_system_file_supplies_its_build_id(folder):
    program = os.path.realpath("/usr/bin/env")
    status = os.stat(program)

    def build_id(inode, written):
        mapping = struct.pack("<IIQQQ", 1, 1, MAPPED, 0x20000, 0)
        mapping += struct.pack("<IIQQII", os.major(status.st_dev), os.minor(status.st_dev), inode, 0, 5, 2)
        path = folder / "perf.data"
        path.write_bytes(
            struct.pack("<8sQ", b"PERFILE2", 16)
            + record(64, 0, struct.pack("<IIQQQ48xQQ", 1, 96, 0, 1000, 0x1 | 0x2, 0, 0))
            + record(10, 2, mapping + program.encode() + b"\0")
            + record(9, 2, struct.pack("<QII", MAPPED + 0x3000, 1, 1))
        )
        os.utime(path, (written, written))
        return ask("symbols", path)["libraries"][0]["build_id"]

    assert build_id(status.st_ino, status.st_ctime + 10)
    assert not build_id(status.st_ino, status.st_mtime - 10)
    assert not build_id(status.st_ino + 1, status.st_ctime + 10)


def test_saved_addresses_are_named_later(folder):
    assemble(folder, X86_64_MACHINE)
    path = write_recording(folder, X86_64_MACHINE)
    for name in ("saved.json", "saved.pprof"):
        run("convert", path, "--no-symbols", "-o", folder / name)
        assert costs(folder / name, "--metric", "samples") == WHOLE


def test_other_architecture(folder):
    path = write_recording(folder, X86_64_MACHINE._replace(name="riscv64"))
    assert "only x86-64 and AArch64" in run("top", path).stderr


tap.main()
