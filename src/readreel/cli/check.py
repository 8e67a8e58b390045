"""`readreel check`."""


def check() -> None:
    raise NotImplementedError
