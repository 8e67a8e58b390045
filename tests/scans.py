"""Scans written by hand."""

from dataclasses import replace

from readreel.geometry import Box
from readreel.scan.signs import group_signs
from readreel.timeline import Sighting, Timeline, Track


def line(text, start=0.0, end=2.0, x=0, y=0, overlay=False):
    box = Box(x, y, x + 12 * len(text), y + 20)
    return Track(None, text, 0.99, start, end, start, box, (Sighting(start, box),), overlay)


def scan_of(*lines, duration=4.0):
    tracks = [replace(track, id=n) for n, track in enumerate(sorted(lines, key=lambda track: track.start), 1)]
    return Timeline("a.mp4", 640, 360, duration, 10.0, tuple(tracks), tuple(group_signs(tracks)))
