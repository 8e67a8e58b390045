"""`readreel dataset mine` and `readreel dataset export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import readreel
from readreel.cli.failures import Failures
from readreel.cli.options import with_settings
from readreel.cli.terminal import complain, say, warn
from readreel.errors import ReadreelError, UsageError, VideoError
from readreel.exports.tables import table


@with_settings("Scan")
def mine(
    drives: Annotated[list[Path], typer.Argument(help="Long videos, or folders of them.", readable=False)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The question set's folder. Clips go in its videos/.")],
    min_lines: Annotated[int, typer.Option(min=0, help="The different lines of text that a clip must show.")] = 5,
    **settings: Any,
) -> None:
    """Cut drives into 10 s, 720p, 30 fps clips, and keep those rich in text.

    Clips are silent, and other shapes get black bars. The camera's stamp and lines under 8 pixels high do not count as
    text. No clip is cut twice, even from a renamed drive.
    """
    from readreel.annotation.clips import SECONDS, cut, stretches
    from readreel.annotation.labels import videos_folder
    from readreel.video.folders import videos_in

    reader, folder, failures = readreel.Reader(**settings), videos_folder(out), Failures()
    sources = [path for path in videos_in(drives) if not path.resolve().is_relative_to(folder.resolve())]
    for scan in reader.scan_each(sources):
        if isinstance(scan, ReadreelError):
            failures.note(scan)
            continue
        warn(scan.warnings, scan.video)
        every = stretches(scan)
        rich = {stretch.start: stretch.lines for stretch in every if stretch.lines >= min_lines}
        try:
            for lines, clip in zip(rich.values(), cut(Path(scan.video), list(rich), folder), strict=True):
                say(table([(clip, f"{lines} lines")]))
        except VideoError as error:
            failures.note(error)
            continue
        if not every:
            warn([f"it is shorter than a clip ({SECONDS} s): to label it as it is, copy it to {folder}"], scan.video)
        elif not rich:
            most = max(stretch.lines for stretch in every)
            warn([f"no clip was kept, as the richest shows {most} lines of text: lower --min-lines"], scan.video)
        else:
            complain(scan.video, f"kept {len(rich)} of {len(every)} clips")
    failures.exit()


def export(
    folder: Annotated[Path, typer.Argument(help="The folder that `serve --labels` was given.")],
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives each video the same split.")] = 0,
) -> None:
    """Write the questions on which two people agreed to the folder's export/, in RoadTextVQA's format.

    Answers are compared as in scoring, except that -5 is not 5, and 1,5 is not 15. Of every ten videos, eight go to
    train, one to val and one to test. Identical files share the earliest one's split.
    """
    from readreel.annotation.export import left_out, question_files, write_files
    from readreel.annotation.labels import FILE_NAME, Labels
    from readreel.annotation.splits import SPLITS

    if not (folder / FILE_NAME).is_file():
        raise UsageError(f"there is no {FILE_NAME} in {folder}: name the folder that `serve --labels` was given")
    labels = Labels(folder)
    files, out = question_files(labels, seed), folder / "export" / f"seed-{seed}"
    write_files(out, files)
    say(table((out / name, f"{len(document['data'])} questions") for name, document in files.items()))
    warn(left_out(labels))
    warn(f"{split} is empty: each ten videos give it its share" for split in SPLITS if f"{split}.json" not in files)
