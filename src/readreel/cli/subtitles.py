"""`readreel subtitles`."""


def subtitles() -> None:
    raise NotImplementedError
