"""Takes a PDB apart into its streams and puts it together again, so that tests can change it."""

import io
import struct

MAGIC = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0"
INFO, TYPES, DBI, IDS = 1, 2, 3, 4
NO_STREAM = 0xFFFF
DBI_HEADER_BYTES = 64


def u16(data, offset):
    return struct.unpack_from("<H", data, offset)[0]


def u32(data, offset):
    return struct.unpack_from("<I", data, offset)[0]


def words(numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def read(content):
    """Return the streams, each as a bytearray."""
    block_bytes = u32(content, 32)

    def gather(numbers, offset, size):
        blocks = struct.unpack_from(f"<{-(-size // block_bytes)}I", numbers, offset)
        data = b"".join(content[i * block_bytes : (i + 1) * block_bytes] for i in blocks)
        return bytearray(data[:size]), offset + 4 * len(blocks)

    directory, _ = gather(content, u32(content, 52) * block_bytes, u32(content, 44))
    streams, offset = [], 4 + 4 * u32(directory, 0)
    for size in struct.unpack_from(f"<{u32(directory, 0)}I", directory, 4):
        stream, offset = gather(directory, offset, size if size != 0xFFFFFFFF else 0)
        streams.append(stream)
    return streams


def write_to(file, streams, block_bytes=4096, is_scattered=False):
    """Write a file of the streams. In a scattered one, each has its blocks in reverse order."""

    def add(data):
        first, step = file.tell() // block_bytes, -1 if is_scattered else 1
        starts = range(0, len(data), block_bytes)
        for at in starts[::step]:
            file.write(data[at : at + block_bytes].ljust(block_bytes, b"\0"))
        return words(range(first, first + len(starts))[::step])

    file.seek(block_bytes)
    sizes, blocks = zip(*((len(stream), add(stream)) for stream in streams), strict=True)
    directory = words([len(sizes), *sizes]) + b"".join(blocks)
    root = add(add(directory))
    header = MAGIC + words([block_bytes, 1, file.tell() // block_bytes, len(directory), 0]) + root
    file.seek(0)
    file.write(header)


def write(streams, **options):
    file = io.BytesIO()
    write_to(file, streams, **options)
    return file.getvalue()


def list_modules(streams):
    """Return the offset of each module's entry in the DBI stream."""
    dbi, offsets, at = streams[DBI], [], DBI_HEADER_BYTES
    while at < DBI_HEADER_BYTES + u32(dbi, 24):
        offsets.append(at)
        at = (dbi.index(0, dbi.index(0, at + 64) + 1) + 4) // 4 * 4
    return offsets


def without_hashes(streams):
    """Empty the hash tables of types and ids, which also hint at where their records lie."""
    hashes = {u16(streams[table], 20) for table in (TYPES, IDS)}
    return [bytearray() if i in hashes else stream for i, stream in enumerate(streams)]


def stripped(streams):
    """Leave only the public symbols, as Microsoft's symbol server does."""
    for entry in list_modules(streams):
        struct.pack_into("<H3I", streams[DBI], entry + 34, NO_STREAM, 0, 0, 0)
    return streams
