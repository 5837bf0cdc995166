"""How long work says where it is, whether to a terminal or to a page."""

import sys
from typing import Any


class Progress:
    """Reports to nobody. Subclasses show it, and may raise `Cancelled` from any call."""

    def __init__(self) -> None:
        self.label = ""
        self.done = 0
        self.total = 0

    def stage(self, label: str, total: int = 0, done: int = 0) -> None:
        self.label, self.total, self.done = label, total, done
        self.show(new_stage=True)

    def advance(self, count: int = 1) -> None:
        self.done += count
        self.show(new_stage=False)

    def warn(self, message: str) -> None:
        pass

    def show(self, *, new_stage: bool) -> None:
        pass


SILENT = Progress()


class TerminalProgress(Progress):
    def __init__(self) -> None:
        super().__init__()
        self._bar: Any = None

    def show(self, *, new_stage: bool) -> None:
        if new_stage:
            self.close()
            if sys.stderr.isatty() and self.total:
                from tqdm import tqdm

                self._bar = tqdm(desc=self.label, total=self.total, leave=False, unit="")
        if self._bar is not None:
            self._bar.update(self.done - self._bar.n)

    def warn(self, message: str) -> None:
        if self._bar is not None:
            self._bar.clear()
        print(message, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


class Cancelled(Exception):
    """Someone asked the job to stop."""
