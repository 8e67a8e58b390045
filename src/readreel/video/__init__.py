"""A file as upright, correctly timed frames."""

from readreel.video.video import Video as Video
