"""What the reader inferred, in words, so that nothing is guessed in silence."""

from capbench_site.core.wording import plural

ROWS_NAMED = 3


class Notes:
    def __init__(self) -> None:
        self._rows: dict[str, list[int]] = {}
        self._counts: dict[str, int] = {}
        self._last: dict[str, int] = {}
        self._examples: dict[str, str] = {}

    def add(self, note: str, row: int | None = None) -> None:
        """Rows come in file order, so one that is read a second time is not counted again."""
        rows = self._rows.setdefault(note, [])
        if row is not None and row > self._last.get(note, -1):
            self._last[note] = row
            self._counts[note] = self._counts.get(note, 0) + 1
            if len(rows) < ROWS_NAMED:
                rows.append(row)

    def add_once(self, kind: str, note: str) -> None:
        """Only the first note of its kind, which gives an example."""
        self.add(self._examples.setdefault(kind, note))

    def sentences(self) -> tuple[str, ...]:
        return tuple(f"{note}{self._where(note)}." for note in self._rows)

    def _where(self, note: str) -> str:
        rows = self._rows[note]
        if not rows:
            return ""
        more = self._counts[note] - len(rows)
        named = ", ".join(map(str, rows)) + (f" and {more:,} more" if more else "")
        return f" ({plural(len(rows), 'row')} {named})"
