"""The label file: its layout, its version, and transactions that are on disk when they end."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from readreel.errors import DataError, StorageError

APPLICATION_ID = int.from_bytes(b"rrlb")

_FORMAT_1 = (
    """CREATE TABLE clips (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'written', 'rejected')),
        writer TEXT,
        writer_until REAL NOT NULL DEFAULT 0,
        checker TEXT,
        checker_until REAL NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE questions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        clip INTEGER NOT NULL REFERENCES clips,
        text TEXT NOT NULL,
        answers TEXT NOT NULL,
        time REAL NOT NULL,
        saved TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
    )""",
    "CREATE INDEX questions_by_clip ON questions (clip)",
    """CREATE TABLE checks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        question INTEGER NOT NULL UNIQUE REFERENCES questions,
        checker TEXT NOT NULL,
        answers TEXT,
        time REAL,
        question_type TEXT CHECK (question_type IN ('text', 'sign')),
        answer_in_video INTEGER,
        flag TEXT,
        saved TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        CHECK ((flag IS NULL) = (answers IS NOT NULL))
    )""",
)
_FORMAT_2 = (
    # A clip's place in the deal of splits, which must outlast the checks that earned it.
    "CREATE TABLE places (clip INTEGER PRIMARY KEY REFERENCES clips, place INTEGER NOT NULL)",
    # Who has been shown a question's answers, and so cannot check it blind.
    """CREATE TABLE looks (
        question INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
        person TEXT NOT NULL,
        PRIMARY KEY (question, person)
    )""",
)
_FORMATS = (_FORMAT_1, _FORMAT_2)  # each adds to the one before
FORMAT_VERSION = len(_FORMATS)


@contextmanager
def transaction(path: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Takes the write lock first, so that what it reads still holds when it writes.

    Messages leave out the folder, since they also go to the page.
    """
    name = path.name
    address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
    try:
        with closing(sqlite3.connect(address, timeout=30, isolation_level=None, uri=True)) as database:
            database.row_factory = sqlite3.Row
            # EXTRA also syncs the folder once the journal is removed, which is the moment of the commit.
            database.executescript("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; BEGIN IMMEDIATE")
            with database:
                yield database
    except sqlite3.OperationalError as error:
        raise StorageError(f"cannot write to {name} ({error}): check its permissions and free disk space") from error
    except sqlite3.DatabaseError as error:
        raise DataError(f"{name} is damaged or is no label file ({error}): restore it from a backup") from error


def prepare(path: Path) -> None:
    """Lays out a new file or brings an older one up to date, all or nothing. Refuses one that is not ours to write."""
    with transaction(path, create=True) as database:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            version = 0
        elif database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise DataError(f"{path} belongs to another program: choose another folder")
        elif not 1 <= (version := database.execute("PRAGMA user_version").fetchone()[0]) <= FORMAT_VERSION:
            raise DataError(f"{path} has format {version}, and this readreel reads {FORMAT_VERSION}: upgrade readreel")
        for number, statements in enumerate(_FORMATS[version:], version + 1):
            for statement in statements:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {number}")
