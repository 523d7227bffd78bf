"""Whether a video file is all there, for the formats that don't state how many frames they hold.

FFmpeg guesses that number from the length of the longest stream, which may be the sound, or from what is left
of a file that was cut. But each format is a chain of pieces, and in a whole file it ends where the file does.
"""

from collections.abc import Callable, Iterator
from mmap import ACCESS_READ, mmap
from pathlib import Path

Piece = Callable[[bytes], int | None]
"""From a piece's first bytes, how far on the next one begins. None if no piece begins so."""

_SEGMENT, _CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
_WMV = b"\x30\x26\xb2\x75"


def is_whole(path: Path) -> bool | None:
    """None for any other format, such as AVI or an ordinary MP4."""
    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        if data[:4] == b"\x1a\x45\xdf\xa3":
            return _segments_end(data) in _starts(data, _matroska)
        if data[:3] == b"FLV":
            return _joins_up(data, _flash)
        if data[:4] == b"\x00\x00\x01\xba":
            return _joins_up(data, _program_stream)
        if data[:4] == _WMV:
            return _joins_up(data, _windows_media) and _packets_begin_alike(data)
        if data[4:8] == b"ftyp":
            fragmented = any(data[at + 4 : at + 8] == b"moof" for at in _starts(data, _box))
            return _joins_up(data, _box) if fragmented else None
        for size in (188, 192):  # a transport stream; a camcorder's has four more bytes before each packet
            if data[size - 188 : 3 * size : size] == b"GGG":
                return len(data) % size == 0 and not data[size - 188 :: size].strip(b"G")
    return None


def _starts(data: mmap, piece: Piece) -> Iterator[int]:
    at = 0
    yield at
    while at < len(data) and (size := piece(data[at : at + 24])):
        yield (at := at + size)


def _joins_up(data: mmap, piece: Piece) -> bool:
    return len(data) in _starts(data, piece)


def _element(head: bytes) -> tuple[int, int | None]:
    """The lengths of a Matroska element's header and content. A recorder may leave the second unknown."""
    name = 9 - head[0].bit_length()
    digits = 9 - int.from_bytes(head[name : name + 1]).bit_length()
    unknown = (1 << 7 * digits) - 1
    size = int.from_bytes(head[name : name + digits]) & unknown
    return name + digits, None if size == unknown else size


def _matroska(head: bytes) -> int | None:
    if head[0] < 0x10:
        return None
    header, size = _element(head)
    return header if head[:4] in (_SEGMENT, _CLUSTER) else header + (size or 0)


def _segments_end(data: mmap) -> int:
    at = data.find(_SEGMENT)
    header, size = _element(data[at : at + 12])
    return len(data) if size is None else at + header + size


def _flash(head: bytes) -> int | None:
    if head[:3] == b"FLV":
        return int.from_bytes(head[5:9]) + 4
    return int.from_bytes(head[1:4]) + 15 if head[0] in (8, 9, 18) else None


def _program_stream(head: bytes) -> int | None:
    if head[:3] != b"\x00\x00\x01":
        return None
    if head[3:4] == b"\xba":
        return 14 + int.from_bytes(head[13:14]) % 8 if int.from_bytes(head[4:5]) & 0x40 else 12
    return 4 if head[3:4] == b"\xb9" else 6 + int.from_bytes(head[4:6])


def _windows_media(head: bytes) -> int:
    return int.from_bytes(head[16:24], "little")


def _packets_begin_alike(data: mmap) -> bool | None:
    """The second piece of a WMV holds all its frames, in packets of one size. A live one states no number."""
    at = _windows_media(data[:24])
    size, count = _windows_media(data[at : at + 24]), int.from_bytes(data[at + 40 : at + 48], "little")
    if not 0 < count <= size - 50 or data[at + 50 : at + 51] != b"\x82":
        return None
    return not data[at + 50 : at + size : (size - 50) // count].strip(b"\x82")


def _box(head: bytes) -> int:
    size = int.from_bytes(head[:4])
    return int.from_bytes(head[8:16]) if size == 1 else size
