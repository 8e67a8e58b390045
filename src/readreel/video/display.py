"""Stored pixels to what a player shows: turned, mirrored, square-pixelled, tone-mapped and opaque."""

import threading
from fractions import Fraction
from typing import Any, cast

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter

from readreel.frame import Pixels

_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_LUMA_FIRST = {"yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p", "nv12", "gray"}
_GROUND = 128  # behind transparent pictures: both white and black titles show on grey


class Display:
    """The way one video is shown, as its first frame sets it. Later frames of another size are scaled to it."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: Fraction | None) -> None:
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
        self._transposed = abs(b) > abs(a)
        self._mirror_x, self._mirror_y = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        self._unturned = max(1, round(first.width * (pixel_aspect or 1))), first.height
        self.width, self.height = self._unturned[::-1] if self._transposed else self._unturned
        self._reformatter = VideoReformatter()
        self._lock = threading.Lock()

    def rgb(self, frame: av.VideoFrame) -> Pixels:
        transparent = frame.format.has_palette or any(part.is_alpha for part in frame.format.components)
        hdr = frame.color_trc in _HDR
        with self._lock:
            converted = self._reformatter.reformat(
                frame,
                *self._unturned,
                format="rgba" if transparent else "rgb24",
                dst_color_trc=ColorTrc.BT709 if hdr else None,
                dst_color_primaries=ColorPrimaries.BT709 if hdr else None,
            )
        pixels = cast("Pixels", converted.to_ndarray())
        if transparent:
            opacity = pixels[..., 3:].astype(np.uint16)
            pixels = ((pixels[..., :3] * opacity + _GROUND * (255 - opacity)) // 255).astype(np.uint8)
        return np.ascontiguousarray(self._upright(pixels))

    def luma(self, frame: av.VideoFrame) -> Pixels | None:
        """The brightness plane without a copy, where the frame has one of the right size."""
        if frame.format.name not in _LUMA_FIRST or (frame.width, frame.height) != self._unturned:
            return None
        plane: Any = frame.planes[0]
        rows = np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)
        return self._upright(rows[: frame.height, : frame.width])

    def grey(self, frame: av.VideoFrame) -> Pixels:
        if any(part.is_alpha for part in frame.format.components):
            return self.rgb(frame)[..., 1]
        with self._lock:
            converted = self._reformatter.reformat(frame, *self._unturned, format="gray")
        return self._upright(cast("Pixels", converted.to_ndarray()))

    def _upright(self, pixels: Pixels) -> Pixels:
        turned = pixels.swapaxes(0, 1) if self._transposed else pixels
        return turned[:: -1 if self._mirror_y else 1, :: -1 if self._mirror_x else 1]


class Shown:
    """One frame on a display, converted at most once each way."""

    def __init__(self, frame: av.VideoFrame, display: Display) -> None:
        self._frame, self._display = frame, display
        self._rgb: Pixels | None = None
        self._grey: Pixels | None = None

    def rgb(self) -> Pixels:
        if self._rgb is None:
            self._rgb = self._display.rgb(self._frame)
        return self._rgb

    def grey(self) -> Pixels:
        if self._grey is None:
            luma = self._display.luma(self._frame)
            self._grey = self._display.grey(self._frame) if luma is None else luma
        return self._grey
