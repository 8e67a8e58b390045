"""Where the camera was: from a photo's EXIF, a GPX track or a dashcam's stamp."""
