"""Plain words for the failures that are not bugs."""

import errno

from capbench_site.errors import UserError

DISK_FULL = "The disk is full. Nothing was half-written; free some space and try again."


def explain(error: BaseException) -> str | None:
    """What to tell the user, or None where the error is our own fault."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return DISK_FULL
        return f"{error.filename}: {error.strerror}." if error.filename else None
    # By name, so that commands with no database need not import Django's.
    if type(error).__name__ == "OperationalError":
        text = str(error).strip().partition("\n")[0]
        full = "disk is full" in text or "No space left" in text
        return DISK_FULL if full else f"The database cannot be used: {text}"
    return None
