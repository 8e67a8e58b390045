"""Opening a file safely, and saying why when that fails."""

from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from readreel.errors import VideoError

MAX_PIXELS = 128_000_000
MAX_SIDE = 32_000

# Only formats that hold their own pictures: FFmpeg would also follow playlists and draw text files.
VIDEO_FORMATS = (
    "mov,matroska,mpegts,mpeg,avi,asf,flv,ogg,mxf,nut,dv,rm,wtv,dhav,ivf,obu,yuv4mpegpipe,"
    "h264,hevc,m4v,mpegvideo,vc1,mjpeg,mpjpeg,gif,apng"
)
_PHOTO_FORMATS = "image2,jpeg_pipe,png_pipe,webp_pipe,bmp_pipe,tiff_pipe,ppm_pipe,pgm_pipe,j2k_pipe"
SOUND_FORMATS = "mp3,wav,flac,aac"  # opened only to say that they have no picture
_SCHEMES = "http:", "https:", "rtsp:", "rtsps:", "rtmp:", "rtmps:", "ftp:", "s3:"


def open_video(path: Path) -> tuple[InputContainer, VideoStream]:
    """The container and its main picture stream. The caller closes the container."""
    head = check_readable(path)
    try:
        container = av.open(
            f"file:{path.absolute()}",
            options={"max_pixels": str(MAX_PIXELS)},
            container_options={
                "format_whitelist": f"{VIDEO_FORMATS},{_PHOTO_FORMATS},{SOUND_FORMATS}",
                "protocol_whitelist": "file",
                "pattern_type": "none",
            },
            metadata_errors="replace",
        )
    except av.FFmpegError as error:
        raise VideoError(f"{path} {_why_unreadable(head)}") from error
    try:
        return container, main_stream(container, path)
    except VideoError:
        container.close()
        raise


def is_photo(container: InputContainer) -> bool:
    return container.format.name in _PHOTO_FORMATS.split(",") or is_heif(container)


def is_heif(container: InputContainer) -> bool:
    """A HEIC or AVIF photo, which is laid out as an MP4 is. An animated one has a duration."""
    brands = container.metadata.get("major_brand", "") + container.metadata.get("compatible_brands", "")
    return "mif1" in brands and not container.duration


def picture_streams(container: InputContainer) -> list[VideoStream]:
    return [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]


def check_readable(path: Path) -> bytes:
    """Returns the file's first bytes."""
    if path.exists() and not path.is_file():
        raise VideoError(f"{path} is not a file: name a video or a photo")
    try:
        with path.open("rb") as file:
            head = file.read(64)
    except OSError as error:
        if not path.exists() and (scheme := path.parts[0]).lower() in _SCHEMES:
            refusal = f"only local files are read, and no {scheme}// address"
            raise VideoError(
                f"{refusal}: download the video first, or follow a stream with `readreel watch`"
            ) from error
        raise VideoError(f"cannot read {path} ({error.strerror}): check the path and its permissions") from error
    if not head:
        raise VideoError(f"{path} is empty (0 bytes): copy or download it again")
    return head


def _why_unreadable(head: bytes) -> str:
    if head[4:8] == b"ftyp":
        return "has no index, as when a recording is cut off: repair it with a tool such as untrunc"
    if head.startswith((b"#EXTM3U", b"ffconcat")):
        return "is a playlist, and those are not followed: name the video files themselves"
    return "is not a video or photo in a known format: convert it to MP4 or JPEG"


def main_stream(container: InputContainer, path: Path) -> VideoStream:
    streams = picture_streams(container)
    if not streams:
        raise VideoError(f"{path} has no video stream: name a file with a picture")
    best = container.streams.best("video")
    stream = next((stream for stream in streams if stream is best), streams[0])
    if stream.codec_context is None:
        raise VideoError(f"{path} uses a codec that cannot be decoded: convert it to H.264")
    check_size(path, stream.codec_context.width, stream.codec_context.height)
    return stream


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise VideoError(f"{path} is {width}×{height}, and {size_limit()}")


def size_limit() -> str:
    return f"pictures may have {MAX_PIXELS // 10**6} megapixels and {MAX_SIDE:,} pixels a side: scale it down"
