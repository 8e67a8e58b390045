"""A HEIC or AVIF photo that is stored as tiles. FFmpeg decodes each tile, and PyAV does not say where it goes."""

import math
import mmap
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer

from readreel.errors import VideoError


class Grid(NamedTuple):
    width: int
    height: int
    tiles: tuple[int, ...]  # the ids of their streams, row by row
    turns: tuple[tuple[bytes, int], ...]  # each rotation or mirroring, with its angle or axis


def grid_of(path: Path) -> Grid | None:
    """How the file's main picture is made of tiles, if it is."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        try:
            meta = dict(_boxes(next(body for kind, body in _boxes(data) if kind == b"meta")[4:]))
            [primary] = _ids(meta[b"pitm"][4:], meta[b"pitm"][0], 1)
            if not (tiles := _tiles(meta.get(b"iref", b""), primary)):
                return None
            properties = _properties(meta[b"iprp"], primary)
            width, height = struct.unpack_from(">4xII", dict(properties)[b"ispe"])
            turns = tuple((kind, body[0]) for kind, body in properties if kind in (b"irot", b"imir"))
        except (StopIteration, LookupError, struct.error) as error:
            raise _damaged(path) from error
    return Grid(width, height, tiles, turns)


def stitched(container: InputContainer, grid: Grid, path: Path) -> av.VideoFrame:
    """The whole picture, upright."""
    streams = {stream.id: stream for stream in container.streams.video}
    try:
        packets = {packet.stream.id: packet for packet in container.demux() if packet.size}
        height, width = streams[grid.tiles[0]].height, streams[grid.tiles[0]].width
        columns = math.ceil(grid.width / width)
        if len(grid.tiles) != columns * math.ceil(grid.height / height):
            raise _damaged(path)
        pixels = np.zeros((grid.height, grid.width, 3), np.uint8)
        decoded = {}
        for at, tile in enumerate(grid.tiles):
            if tile not in decoded:  # a tile may be used twice
                decoded[tile] = [*streams[tile].decode(packets[tile]), *streams[tile].decode(None)][0]
            place = pixels[at // columns * height :, at % columns * width :][:height, :width]
            place[:] = decoded[tile].to_ndarray(format="rgb24")[: place.shape[0], : place.shape[1]]
    except (av.FFmpegError, LookupError, ValueError, ZeroDivisionError) as error:
        raise _damaged(path) from error
    for kind, value in grid.turns:
        pixels = np.rot90(pixels, value & 3) if kind == b"irot" else np.flip(pixels, value & 1)
    return av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")


def _damaged(path: Path) -> VideoError:
    return VideoError(f"{path} is a photo whose tiles are damaged or missing: copy it again, or convert it to JPEG")


def _boxes(data: bytes | mmap.mmap) -> Iterator[tuple[bytes, bytes]]:
    at = 0
    while at < len(data):
        (size, kind), header = struct.unpack_from(">I4s", data, at), 8
        if size == 1:
            (size,), header = struct.unpack_from(">Q", data, at + 8), 16
        end = at + max(size, header) if size else len(data)
        yield kind, data[at + header : end]
        at = end


def _ids(data: bytes, version: int, count: int) -> tuple[int, ...]:
    return struct.unpack_from(f">{count}{'I' if version else 'H'}", data)


def _tiles(references: bytes, item: int) -> tuple[int, ...]:
    for kind, body in _boxes(references[4:]):
        source, count = struct.unpack_from(layout := ">IH" if references[0] else ">HH", body)
        if kind == b"dimg" and source == item:
            return _ids(body[struct.calcsize(layout) :], references[0], count)
    return ()


def _properties(box: bytes, item: int) -> list[tuple[bytes, bytes]]:
    """In the order that they apply."""
    parts = dict(_boxes(box))
    properties, links = list(_boxes(parts[b"ipco"])), parts[b"ipma"]
    head = struct.Struct(">IB" if links[0] else ">HB")
    code, mask = ("H", 0x7FFF) if links[3] & 1 else ("B", 0x7F)  # the top bit says that a property is essential
    at = 8
    while True:
        owner, count = head.unpack_from(links, at)
        places = struct.Struct(f">{count}{code}")
        if owner == item:
            return [
                properties[(place & mask) - 1] for place in places.unpack_from(links, at + head.size) if place & mask
            ]
        at += head.size + places.size
