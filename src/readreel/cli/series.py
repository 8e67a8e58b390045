"""`readreel series`."""


def series() -> None:
    raise NotImplementedError
