"""What a video's overlay says in one frame."""

from collections.abc import Sequence

from readreel.geometry import Box, in_rows
from readreel.scan.screens.pieces import Piece, detected, read_pieces
from readreel.scan.spotter import TextSpotter
from readreel.scan.stamps import UNSURE
from readreel.timeline import Track
from readreel.video import Video

SURE = 0.9
LAPSE = 2.0  # seconds for which a scan may lose an overlay


def overlay_text(video: Video, time: float, overlays: Sequence[Track], spotter: TextSpotter) -> tuple[str, str] | None:
    """As shown, and with its doubtful characters marked.

    It is read afresh, since a scan keeps one reading of a position whose last digits run on.
    """
    boxes = [track.box for track in overlays if track.start - LAPSE <= time <= track.end + LAPSE]
    if not boxes:
        return None
    frame = video.frame_at(time)
    bounds, pieces = frame.bounds, list[Piece]()
    for indices in in_rows(boxes):
        row = Box.around(boxes[index] for index in indices)._replace(x1=0, x2=bounds.x2)
        if all(piece.box.share_inside(row) < 0.6 for piece in pieces):
            lines = detected(spotter, frame, [row.padded(0, row.height).clipped(bounds)])
            lines = [line for line in lines if line.box.share_inside(row) >= 0.6]
            pieces += read_pieces(spotter, frame, lines)
    readings = [pieces[index].reading for row in in_rows([piece.box for piece in pieces]) for index in row]
    sure = (
        "".join(
            UNSURE if letter.isalnum() and p < SURE else letter for letter, p in zip(r.text, r.confidences, strict=True)
        )
        for r in readings
    )
    return (" ".join(reading.text for reading in readings), " ".join(sure)) if readings else None
