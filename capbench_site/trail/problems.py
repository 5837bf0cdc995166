"""What a check found. No Django."""

from typing import Any

MOST = 50


class Problems:
    """It keeps the first few, since one fault can spoil a million rows."""

    def __init__(self) -> None:
        self.listed: list[str] = []
        self.count = 0

    def add(self, problem: str) -> None:
        self.count += 1
        if len(self.listed) < MOST:
            self.listed.append(problem)

    def as_json(self) -> dict[str, Any]:
        more = self.count - len(self.listed)
        rest = [f"And {more:,} more."] if more else []
        return {"ok": not self.count, "problems": self.listed + rest}
