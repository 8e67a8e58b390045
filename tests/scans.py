"""Scans written by hand."""

from dataclasses import replace

from readreel.geometry import Box
from readreel.records import Scan, Sighting, Track
from readreel.spotting.signs import group_signs


def line(text, start=0.0, end=2.0, x=0, y=0, overlay=False):
    box = Box(x, y, x + 12 * len(text), y + 20)
    return Track(0, text, 0.99, start, end, start, box, (Sighting(start, box),), overlay)


def scan_of(*lines, duration=4.0):
    tracks = [replace(track, id=n) for n, track in enumerate(sorted(lines, key=lambda track: track.start), 1)]
    return Scan("a.mp4", 640, 360, duration, 10.0, tuple(tracks), tuple(group_signs(tracks)))
