"""What goes wrong inside the reader. Callers see InputError, which adds the file's name."""

from .rows import Question


class BadRow(Exception):
    """One row cannot be taken. The others can."""


class BadFile(Exception):
    """Reading cannot go on."""

    def __init__(self, cause: str, row: int | None = None) -> None:
        super().__init__(cause)
        self.row = row


class Unsettled(Exception):
    """Reading can go on once the user has answered."""

    def __init__(self, *questions: Question) -> None:
        super().__init__(*questions)
        self.questions = questions


def quoted(text: object, width: int = 60) -> str:
    """A user's text, short and on one line, for a message."""
    shown = str(text)
    return repr(shown if len(shown) <= width else shown[: width - 1] + "…")


def listed(names: list[str] | tuple[str, ...], most: int = 20) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(quoted(name) for name in names[:most]) + more
