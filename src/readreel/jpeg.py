"""Pictures as JPEG, for a reply, a request or a page that needs no other file."""

import base64
import io

from PIL.Image import Image


def jpeg(picture: Image, quality: int) -> bytes:
    picture.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


def data_url(picture: Image, quality: int = 70) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg(picture, quality)).decode()}"
