"""Result rows for a spreadsheet, where a person sorts and filters by single values."""

import re
from typing import Any

from review.ledger.exports.rows import Row
from review.ledger.marks.columns import cells_of
from review.ledger.marks.standing import MarkReader
from review.ledger.scorecards.values import cell_for

# As an import reads them.
_BETWEEN = {"references": " <OR> ", "incorrect_references": " <OR> ", "choices": "\n"}
_STRUCTURED = re.compile(r"^\W*\w{1,2}[.):]\s|[\r\n\x0b\x0c\x1c-\x1e\x85\u2028\u2029;|<\[{]")
_EXACT = 10**15  # a cell rounds a larger whole number


def with_aspects(row: Row, reader: MarkReader) -> Row:
    """A column for each aspect of the scorecard."""
    cells = cells_of(reader.card, reader.current(row["marks"]))
    return row | {f"marks.{name}" if name in row else name: cell for name, cell in cells.items()}


def in_columns(row: Row) -> Row:
    """Only what no plain cell could give back exactly stays JSON."""
    flat: Row = {}
    for name, value in row.items():
        if name == "metrics":
            flat |= {f"{name}.{key}": item for key, item in value.items()}
        elif name == "marks":
            flat[name] = "\n".join(
                f"{m['aspect']} by {m['by']}: {cell_for(m['value'])}" for m in value
            )
        elif name == "metadata":
            flat |= _metadata(value)
        elif name == "decisions":
            flat |= _decisions(value, row["reused_from"])
        elif name == "reused_from":
            flat[name] = value and value["run"]
        elif name in _BETWEEN:
            flat[name] = _BETWEEN[name].join(value) if all(map(_is_plain, value)) else value
        else:
            flat[name] = _joined(value) if name == "flags" else value
    return flat


def _joined(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def _is_plain(text: str) -> bool:
    return bool(text) and text == text.strip() and not _STRUCTURED.search(text)


def _metadata(metadata: Row) -> Row:
    def fits(value: Any) -> bool:
        if isinstance(value, str):
            return bool(value.strip())
        return isinstance(value, int | float) and abs(value) < _EXACT

    plain = {f"metadata.{key}": value for key, value in metadata.items() if fits(value)}
    rest = {key: value for key, value in metadata.items() if not fits(value)}
    return plain | ({"metadata": rest} if rest else {})


def _decisions(decisions: list[Row], reused: Row | None) -> Row:
    """Who gave the last word, and then the whole history, one decision a line."""
    standing = [d for d in decisions if not d["superseded"] and d["decision"] != "undone"]
    by_people = [d for d in standing if d["kind"] != "judge"]
    last = reused or (by_people or standing or [{}])[-1]
    return {
        "decided_by": last.get("by"),
        "decided_at": last.get("at"),
        "decision_reasons": _joined(last.get("reasons")),
        "decision_note": last.get("note"),
        "better_answer": last.get("better_answer"),
        "decisions": "\n".join(map(_in_words, decisions)),
    }


def _in_words(said: Row) -> str:
    remarks = [said["kind"], *(name for name in ("critical", "blind", "superseded") if said[name])]
    about = ", ".join([*remarks, *said["reasons"]])
    line = f"{said['decision']} by {said['by']} at {said['at']} ({about})"
    return ": ".join(filter(None, [line, said["note"], said.get("better_answer")]))
