"""Faults that the user can mend, which the command line reports in one line."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place and the cause."""

    def __init__(self, cause: str, place: object = None, line: int | None = None) -> None:
        where = ":".join(str(part) for part in (place, line) if part is not None)
        super().__init__(f"{where}: {cause}" if where else cause)


class NoClustersWarning(UserWarning):
    """A file of documents has no annotations, which is a mistake unless it is about to be labelled."""


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


@contextmanager
def one_line_messages() -> Iterator[None]:
    """For entry points: print warnings and user errors as single lines, and exit with 1 after an error."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
        try:
            yield
        except BrokenPipeError:  # the reader has had enough, as `head` does
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (ValueError, OSError) as error:
            named = isinstance(error, OSError) and error.filename and error.strerror
            message = f"{error.filename}: {error.strerror}" if named else first_line(error)  # type: ignore[union-attr]
            raise SystemExit(f"error: {message}") from error
