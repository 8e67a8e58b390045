"""`readreel mcp`."""


def mcp() -> None:
    raise NotImplementedError
