"""PNG files written from the specification, in the forms that Pillow cannot write."""

import struct
import zlib

import numpy as np

COLOUR_TYPE_BY_CHANNELS = {1: 0, 2: 4, 3: 2, 4: 6}
PASSES = [np.s_[::8, ::8], np.s_[::8, 4::8], np.s_[4::8, ::4], np.s_[::4, 2::4], np.s_[2::4, ::2], np.s_[::2, 1::2]]
PASSES.append(np.s_[1::2, :])


def chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def write_png(path, pixels, bits=16, interlaced=False, transparent=(), kept_lines=None, before=b"", after=b""):
    """`pixels` is [rows, columns] or [rows, columns, channels]. `kept_lines` cuts the data short, as a valid stream."""
    pixels = np.atleast_3d(pixels)
    rows, columns, channels = pixels.shape
    parts = [pixels[part] for part in PASSES] if interlaced else [pixels]
    lines = [b"\0" + packed(row, bits) for part in parts for row in part]
    header = struct.pack(">IIBBBBB", columns, rows, bits, COLOUR_TYPE_BY_CHANNELS[channels], 0, 0, interlaced)
    if transparent:
        before += chunk(b"tRNS", struct.pack(f">{len(transparent)}H", *transparent))
    body = chunk(b"IDAT", zlib.compress(b"".join(lines[:kept_lines])))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + before + body + after + chunk(b"IEND", b""))
    return path


def packed(row, bits):
    all_bits = np.unpackbits(np.ascontiguousarray(row, ">u2").reshape(-1, 1).view(np.uint8), axis=1)
    return np.packbits(all_bits[:, -bits:]).tobytes()
