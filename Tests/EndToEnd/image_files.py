"""Writes image and font files in the forms that Pillow cannot."""

import io
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image

KEEP, CLEAR, RESTORE = range(3)
SRGB_CURVE = (2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
# As XYZ under D50.
P3_PRIMARIES = [(0.51512, 0.2412, -0.00105), (0.29198, 0.69225, 0.04189), (0.1571, 0.06657, 0.78407)]
SRGB_PRIMARIES = [(0.43607, 0.22249, 0.01392), (0.38515, 0.71687, 0.09708), (0.14307, 0.06061, 0.7141)]
D50 = (0.9642, 1, 0.8249)


def saved(image: Image.Image, kind: str, **options: object) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def svg(body: str, attributes: str = 'viewBox="0 0 10 10"') -> bytes:
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>".encode()


def heif(image: Image.Image, ending: str, **png_options: object) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        image.save(source := Path(folder, "in.png"), **png_options)
        target = Path(folder, f"out.{ending}")
        subprocess.run(["heif-enc", "-q", "95", source, "-o", target], check=True, capture_output=True)
        return target.read_bytes()


def with_code_points(file: bytes, primaries: int, transfer: int) -> bytes:
    """Puts them in the place of a HEIF file's profile, since heif-enc 1.15 ignores its flags for them."""
    start = file.index(b"colrprof")
    box = b"colrnclx" + struct.pack(">3HB", primaries, transfer, 6, 0x80)
    return file[:start] + box + file[start + len(box) :]


def web_font(path: Path, flavor: str) -> bytes:
    font = TTFont(path)
    font.flavor = flavor
    font.save(file := io.BytesIO())
    return file.getvalue()


def bmp(
    width: int, height: int, bits: int, pixels: bytes, compression: int = 0, tail: bytes = b"", size: int = 40
) -> bytes:
    """`tail` follows the first 40 bytes of the header: masks, the rest of a longer header, or a palette."""
    colors = len(tail) // 4 if bits <= 8 else 0
    header = struct.pack("<IiiHHI4I", size, width, height, 1, bits, compression, len(pixels), 0, 0, colors) + bytes(4)
    header = (header + tail).ljust(size, b"\0")
    return b"BM" + struct.pack("<I4xI", 14 + len(header + pixels), 14 + len(header)) + header + pixels


# Colour profiles.


def fixed(values: Sequence[float]) -> bytes:
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def curve(parameters: Sequence[float]) -> bytes:
    return b"para" + struct.pack(">4xH2x", 0 if len(parameters) == 1 else 3) + fixed(parameters)


def profile(spaces: bytes, tags: dict[bytes, bytes]) -> bytes:
    """`spaces` is the device's class, its colour space, and the connection space."""
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(D50), **tags}
    offset = 132 + 12 * len(tags)
    table = b""
    for name, tag in tags.items():
        table += name + struct.pack(">II", offset, len(tag))
        offset += len(tag)
    header = struct.pack(">I4xI12s12x4s28x", offset, 4 << 24, spaces, b"acsp") + fixed(D50)
    return header.ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + b"".join(tags.values())


def rgb_profile(primaries: Sequence[Sequence[float]], parameters: Sequence[float] = SRGB_CURVE) -> bytes:
    tags = {name + b"TRC": curve(parameters) for name in (b"r", b"g", b"b")}
    for name, primary in zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=True):
        tags[name] = b"XYZ \0\0\0\0" + fixed(primary)
    return profile(b"mntrRGB XYZ ", tags)


def gray_profile(gamma: float) -> bytes:
    return profile(b"mntrGRAYXYZ ", {b"kTRC": curve([gamma])})


def ink_profile(lab_of_cyan: Sequence[int]) -> bytes:
    """Paper is white, and every full ink but cyan is black."""
    corners = [(100, 0, 0) if inks == 0 else lab_of_cyan if inks == 0b1000 else (0, 0, 0) for inks in range(16)]
    grid = b"".join(bytes([round(lightness * 2.55), a + 128, b + 128]) for lightness, a, b in corners)
    ramp = bytes(range(256))
    table = b"mft1\0\0\0\0" + bytes([4, 3, 2, 0]) + fixed([1, 0, 0, 0, 1, 0, 0, 0, 1]) + 4 * ramp + grid + 3 * ramp
    return profile(b"prtrCMYKLab ", {b"A2B0": table})


# PNG chunks.


def chunk(name: bytes, contents: bytes) -> bytes:
    return struct.pack(">I", len(contents)) + name + contents + struct.pack(">I", zlib.crc32(name + contents))


def with_chunks(png: bytes, **chunks: bytes) -> bytes:
    end_of_header = 33
    added = b"".join(chunk(name.encode(), contents) for name, contents in chunks.items())
    return png[:end_of_header] + added + png[end_of_header:]


# Animations.


@dataclass
class Frame:
    """An RGBA image at even coordinates."""

    image: Image.Image
    x: int = 0
    y: int = 0
    milliseconds: int = 100
    disposal: int = KEEP
    blends: bool = True


def composed(size: tuple[int, int], frames: Sequence[Frame]) -> list[Image.Image]:
    """What each frame should look like."""
    canvas, pictures = Image.new("RGBA", size), []
    for frame in frames:
        before = canvas.copy()
        (canvas.alpha_composite if frame.blends else canvas.paste)(frame.image, (frame.x, frame.y))
        pictures.append(canvas.copy())
        if frame.disposal == CLEAR:
            canvas.paste(Image.new("RGBA", frame.image.size), (frame.x, frame.y))
        elif frame.disposal == RESTORE:
            canvas = before
    return pictures


def gif(size: tuple[int, int], frames: Sequence[Frame], plays: int = 0) -> bytes:
    """A frame has up to 127 colours, and no pixel that is partly transparent. 0 plays is for ever."""
    file = b"GIF89a" + struct.pack("<HH3x", *size)
    if plays != 1:
        file += b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(plays - 1, 0))
    for frame in frames:
        colors, indices = np.unique(np.asarray(frame.image).reshape(-1, 4), axis=0, return_inverse=True)
        clear = np.flatnonzero(colors[:, 3] == 0)
        flags = (frame.disposal + 1) << 2 | clear.size
        file += b"!\xf9\x04" + struct.pack("<BHBx", flags, frame.milliseconds // 10, clear.sum())
        file += b"," + struct.pack("<4HB", frame.x, frame.y, *frame.image.size, 0x86)
        file += colors[:, :3].tobytes().ljust(3 * 128, b"\0") + b"\x07"
        # The table of codes is cleared so often that every code is one byte.
        codes = indices.astype(np.uint8).tobytes()
        for start in range(0, len(codes), 100):
            block = b"\x80" + codes[start : start + 100]
            file += bytes([len(block)]) + block
        file += b"\x01\x81\0"
    return file + b";"


def apng(size: tuple[int, int], frames: Sequence[Frame], plays: int = 0, poster: Image.Image | None = None) -> bytes:
    """`poster` is what a program shows that knows no animations."""

    def rows(image: Image.Image) -> bytes:
        return zlib.compress(b"".join(b"\0" + row.tobytes() for row in np.asarray(image)))

    file = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBB3x", *size, 8, 6))
    file += chunk(b"acTL", struct.pack(">II", len(frames), plays)) + (chunk(b"IDAT", rows(poster)) if poster else b"")
    numbers = (struct.pack(">I", number) for number in range(2 * len(frames)))
    for index, frame in enumerate(frames):
        timing = struct.pack(">HHBB", frame.milliseconds, 1000, frame.disposal, frame.blends)
        file += chunk(b"fcTL", next(numbers) + struct.pack(">4I", *frame.image.size, frame.x, frame.y) + timing)
        if index == 0 and not poster:
            file += chunk(b"IDAT", rows(frame.image))
        else:
            file += chunk(b"fdAT", next(numbers) + rows(frame.image))
    return file + chunk(b"IEND", b"")


def animated_webp(size: tuple[int, int], frames: Sequence[Frame], plays: int = 0) -> bytes:
    """It cannot restore what a frame has covered."""

    def riff(name: bytes, contents: bytes) -> bytes:
        return name + struct.pack("<I", len(contents)) + contents + bytes(len(contents) % 2)

    def triples(*numbers: int) -> bytes:
        return b"".join(number.to_bytes(3, "little") for number in numbers)

    body = riff(b"VP8X", b"\x12\0\0\0" + triples(size[0] - 1, size[1] - 1)) + riff(b"ANIM", struct.pack("<4xH", plays))
    for frame in frames:
        place = triples(frame.x // 2, frame.y // 2, frame.image.width - 1, frame.image.height - 1, frame.milliseconds)
        flags = bytes([(not frame.blends) << 1 | (frame.disposal == CLEAR)])
        body += riff(b"ANMF", place + flags + saved(frame.image, "WEBP", lossless=True)[12:])
    return riff(b"RIFF", b"WEBP" + body)


def flat_frames(
    colors: Sequence[tuple[int, int, int]], size: tuple[int, int] = (64, 64), milliseconds: int = 500
) -> list[Frame]:
    return [Frame(Image.new("RGBA", size, color), milliseconds=milliseconds) for color in colors]
