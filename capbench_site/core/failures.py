"""Plain words for the failures that are not bugs."""

import errno
from collections.abc import Iterator

from capbench_site.core.errors import UserError

DISK_FULL = "The disk is full. Nothing was half-written; free some space and try again."
CANNOT_WRITE = (
    "The database cannot be written ({}), as happens when its disk is full. "
    "Nothing was half-written; check the disk and try again."
)
UNUSABLE = "The database cannot be used: {}"
DAMAGED = "The database is damaged ({}). Restore a backup into a new home."

_FULL_CODES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_FULL_WORDS = ("disk is full", "No space left", "No usable temporary directory")
_PASSING_WORDS = ("connection", "consuming input", "is locked", "deadlock", "unable to open")
_DATABASE_ERRORS = ("OperationalError", "InterfaceError", "DatabaseError", "InternalError")


def explain(error: BaseException) -> str | None:
    """What to tell the user, or None where the error is our own fault."""
    if isinstance(error, UserError):
        return str(error)
    if reason := outage(error):
        return reason
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if type(error).__name__ == "OperationalError":
        return UNUSABLE.format(_first_line(error))
    return None


def outage(error: BaseException) -> str | None:
    """The words for a fault of the disk or the database, after which the same work can succeed."""
    # The first cause first: cleaning up after it often fails too, and less clearly.
    return next(filter(None, map(_outage, reversed(list(_causes(error))))), None)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__context__


def _outage(error: BaseException) -> str | None:
    text = _first_line(error)
    if isinstance(error, OSError):
        is_full = error.errno in _FULL_CODES or any(words in text for words in _FULL_WORDS)
        return DISK_FULL if is_full else None
    # By name, so that commands with no database need not import Django's.
    if type(error).__name__ not in _DATABASE_ERRORS:
        return None
    if any(words in text for words in _FULL_WORDS):
        return DISK_FULL
    if text == "disk I/O error":
        return CANNOT_WRITE.format(text)
    if text in ("file is not a database", "database disk image is malformed"):
        return DAMAGED.format(text)
    return UNUSABLE.format(text) if any(words in text for words in _PASSING_WORDS) else None


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
