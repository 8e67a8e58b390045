"""A scene as a dashcam sees it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from readreel.geometry import Box
from readreel.synthetic.boards import draw_face, font
from readreel.synthetic.scene import Board, Scene

EYE_HEIGHT = 1.4
NEAREST, FARTHEST = 4.0, 70.0
SHUTTER = 1 / 250
Point = tuple[float, float, float]


class VisibleLine(NamedTuple):
    board: int
    line: int
    box: Box


class Camera:
    def __init__(self, scene: Scene, width: int, height: int) -> None:
        self._scene, self._bounds = scene, Box(0, 0, width, height)
        self._faces = [draw_face(board) for board in scene.boards]
        rng = np.random.default_rng(scene.seed)
        self._walls = rng.integers(110, 190, (len(scene.boards), 1)) + rng.integers(-18, 18, (len(scene.boards), 3))
        sky = np.linspace((96, 150, 214), (206, 220, 232), height // 2)
        ground = np.linspace((112, 128, 96), (84, 104, 66), height - height // 2)
        grain = cv2.resize(rng.normal(0, 4, (height // 12, width // 12)), (width, height))[..., None]
        self._backdrop = (np.concatenate([sky, ground])[:, None] + grain).astype(np.uint8)

    def draw(self, time: float) -> NDArray[np.uint8]:
        picture = self._backdrop.copy()
        travelled = time * self._scene.speed
        self._strip(picture, time, -3.2, 3.2, travelled + 1.5, travelled + 400, (78, 78, 82))
        for dash in range(int(travelled / 6), int(travelled / 6) + 16):
            if dash * 6 + 2.5 > travelled + 1.5:
                self._strip(
                    picture, time, -1.06, -0.94, max(dash * 6, travelled + 1.5), dash * 6 + 2.5, (228, 228, 220)
                )
        for index in reversed(self._ahead(time)):
            self._support(picture, time, index)
            self._paste(picture, time, index)
        blurred = cv2.GaussianBlur(picture, (0, 0), self._scene.blur)
        return self._stamped(blurred, time)

    def visible_lines(self, time: float) -> list[VisibleLine]:
        """The lines that are wholly in the frame and not behind something nearer."""
        visible, nearer = [], list[Box]()
        for index in self._ahead(time):
            board, warp = self._scene.boards[index], self._warp(time, index)
            for number, flat in enumerate(self._faces[index].lines):
                box = _around(cv2.perspectiveTransform(_corners(flat)[None], warp)[0])
                if self._bounds.contains(box) and all(box.share_inside(other) < 0.05 for other in nearer):
                    visible.append(VisibleLine(index, number, box))
            nearer.append(_around(self._project(_building(board) if board.kind == "shop" else _outline(board), time)))
        return visible

    def _ahead(self, time: float) -> list[int]:
        travelled = time * self._scene.speed
        return [index for index, board in enumerate(self._scene.boards) if NEAREST < board.z - travelled < FARTHEST]

    def _project(self, points: Sequence[Point], time: float) -> Any:
        x, y, z = np.array(points).T
        scale = 0.85 * self._bounds.width / (z - time * self._scene.speed)
        sway, bounce = 0.12 * math.sin(time * 0.9), 0.02 * math.sin(time * 7)
        across, down = self._bounds.centre
        return np.stack([across + (x - sway) * scale, down - (y - EYE_HEIGHT - bounce) * scale], -1).astype(np.float32)

    def _warp(self, time: float, index: int) -> Any:
        height, width = self._faces[index].pixels.shape[:2]
        outline = self._project(_outline(self._scene.boards[index]), time)
        return cv2.getPerspectiveTransform(_corners(Box(0, 0, width, height)), outline)

    def _fill(self, picture: Any, time: float, points: Sequence[Point], colour: Sequence[int]) -> None:
        cv2.fillConvexPoly(picture, np.rint(self._project(points, time) * 16).astype(np.int32), colour, cv2.LINE_AA, 4)

    def _strip(self, picture: Any, time: float, x1: float, x2: float, z1: float, z2: float, rgb: Sequence[int]) -> None:
        self._fill(picture, time, [(x1, 0, z1), (x2, 0, z1), (x2, 0, z2), (x1, 0, z2)], rgb)

    def _support(self, picture: Any, time: float, index: int) -> None:
        board = self._scene.boards[index]
        if board.kind != "shop":
            self._fill(picture, time, _panel(board, -0.05, 0.05, 0, board.y), (96, 98, 102))
            return
        self._fill(picture, time, _building(board), self._walls[index].tolist())
        for left, right, bottom in ((-1.7, -0.5, 0.7), (-0.35, 0.35, 0), (0.5, 1.7, 0.7)):
            self._fill(picture, time, _panel(board, left, right, bottom, 2), (52, 66, 80))

    def _paste(self, picture: Any, time: float, index: int) -> None:
        outline, later = (self._project(_outline(self._scene.boards[index]), t) for t in (time, time + SHUTTER))
        whole = _around(outline)
        area = Box(*whole.clipped(self._bounds).pixels())
        if not area.area:
            return
        face = self._faces[index].pixels
        if whole.height < len(face):  # warping alone would alias a far board
            size = max(1, round(face.shape[1] * whole.height / len(face))), max(1, round(whole.height))
            face = cv2.resize(face, size, interpolation=cv2.INTER_AREA)
        smear = 1 + round(float(np.abs(later - outline).max()))
        face = cv2.blur(face, (smear, 1))
        corners = _corners(Box(0, 0, face.shape[1], face.shape[0]))
        warp = cv2.getPerspectiveTransform(corners, outline - np.array(area[:2], np.float32))
        patch = picture[area.slices()].copy()
        cv2.warpPerspective(face, warp, patch.shape[1::-1], patch, borderMode=cv2.BORDER_TRANSPARENT)
        picture[area.slices()] = patch

    def _stamped(self, picture: NDArray[np.uint8], time: float) -> NDArray[np.uint8]:
        size = len(picture) // 30
        strip = Image.fromarray(picture[-2 * size :])
        ImageDraw.Draw(strip).text((size, size), self._scene.stamp(time), "white", font("DejaVuSans", size), "lm")
        picture[-2 * size :] = np.asarray(strip)
        return picture


def _panel(board: Board, left: float, right: float, bottom: float, top: float) -> list[Point]:
    """A rectangle in the board's plane, clockwise from its top left."""
    along = (left, top), (right, top), (right, bottom), (left, bottom)
    return [(board.x + u * math.cos(board.turn), y, board.z - u * math.sin(board.turn)) for u, y in along]


def _outline(board: Board) -> list[Point]:
    return _panel(board, -board.width / 2, board.width / 2, board.y - board.height / 2, board.y + board.height / 2)


def _building(board: Board) -> list[Point]:
    return _panel(board, -board.width / 2 - 0.3, board.width / 2 + 0.3, 0, board.y + board.height)


def _corners(box: Box) -> NDArray[np.float32]:
    return np.array([(box.x1, box.y1), (box.x2, box.y1), (box.x2, box.y2), (box.x1, box.y2)], np.float32)


def _around(points: Any) -> Box:
    return Box(*points.min(0).tolist(), *points.max(0).tolist())
