"""Failures that a user can act on. Each message is one line with the cause and the remedy."""


class ReadreelError(Exception):
    """The base of every error that readreel raises on purpose."""


class UsageError(ReadreelError, ValueError):
    """An argument or a setting makes no sense."""


class VideoError(ReadreelError):
    """A file cannot be read as a video or a photo."""


class ModelError(ReadreelError):
    """A model failed on a request."""


class ModelUnavailableError(ModelError):
    """A model cannot be loaded or reached, so every request would fail."""


class ContextOverflowError(ModelError):
    """A prompt is longer than the model can take."""


class DataError(ReadreelError):
    """A question file, a predictions file or a run folder is not what it should be."""


class StorageError(ReadreelError):
    """The cache or an index cannot be written."""


def first_line(error: BaseException) -> str:
    """Another library's error, short enough to quote."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
