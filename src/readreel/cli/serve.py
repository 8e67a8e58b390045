"""`readreel serve`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from readreel.cli.options import reader_for, with_settings
from readreel.cli.terminal import complain, say


@with_settings()
def serve(
    paths: Annotated[list[Path] | None, typer.Argument(help="Videos, photos or folders for the library.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8642,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    labels: Annotated[Path | None, typer.Option(metavar="DIR", help="Make a question set in this folder.")] = None,
    watch: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE", help="A live source, as for `watch`. May be repeated.")
    ] = None,
    uploads: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where uploads are kept. Default: your data folder.")
    ] = None,
    max_upload: Annotated[int, typer.Option(min=1, metavar="MB", help="The largest upload.")] = 20_000,
    queue: Annotated[int, typer.Option(min=1, help="Questions that may be under way or waiting.")] = 32,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    **settings: Any,
) -> None:
    """Serve the web page and the HTTP API.

    The page can delete uploads, so --uploads refuses a folder that holds other files. Watching for a kind or a question
    loads a second copy of the model.
    """
    import platformdirs

    from readreel.annotation.labels import Labels
    from readreel.web import server
    from readreel.web.app import create_app
    from readreel.web.service import Service
    from readreel.web.uploads import Uploads

    with server.listen(host, port) as listener:
        token = server.token_for(listener.getsockname()[0], os.environ.get("READREEL_TOKEN"))
        store = Uploads(uploads or platformdirs.user_data_path("readreel") / "uploads", max_upload * 10**6)
        question_set = Labels(labels) if labels else None
        service = Service(reader_for(settings), paths or [], store, question_set, queue, watch or [])
        app, address = create_app(service, token), server.page_address(listener, token)
        say(address)
        complain("serving", f"uploads are kept in {store.folder}; Ctrl+C stops")
        if sys.stdout.isatty() and not no_browser and not token:  # a token would show in the list of processes
            typer.launch(address)
        server.run(app, listener)
