"""`readreel mcp`."""

from typing import Any

from readreel.cli.options import Paths, reader_for, with_settings
from readreel.cli.terminal import complain


@with_settings()
def mcp(paths: Paths, **settings: Any) -> None:
    """Serve the queries to an assistant, as MCP tools on stdin and stdout. It reads only under these paths."""
    from readreel.mcp.library import Library
    from readreel.mcp.server import create_server

    server = create_server(reader_for(settings), Library(paths))
    complain("serving", "MCP on stdin and stdout; a client starts this command, and closing stdin stops it")
    server.run("stdio")
