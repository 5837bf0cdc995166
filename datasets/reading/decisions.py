"""Records become decisions, spelled as people spell them."""

from collections.abc import Iterator
from typing import Any

from .cells import Cells, is_blank
from .faults import BadRow, listed, quoted
from .fields import bare, field_named
from .plans import Plan
from .rows import DecisionRow
from .spools import Register, Spool
from .tables import Record, Table

# Excel writes TRUE and FALSE in its user's language.
_YES = """yes y true t 1 1.0 ✓ ✔ ✅ ☑ 👍 ja oui sí si sim да 是 wahr vrai verdadero verdadeiro vero
    waar sant sand sann tosi prawda pravda igaz doğru истина αληθές"""
_NO = """no n false f 0 0.0 ✗ ✘ ❌ 👎 nein non não nee нет 否 falsch faux falso onwaar falskt falsk
    usann epätosi fałsz nepravda hamis yanliş yanlış ложь ψευδές"""
_SPELLINGS = {
    "correct": f"correct right pass passed p accept accepted ok okay good richtig {_YES}",
    "incorrect": f"incorrect wrong notcorrect fail failed reject rejected notok nok ko bad {_NO}",
    "bad_task": "badtask badquestion faultytask",
    "unsure": "unsure notsure uncertain unclear dontknow ?",
}
_CRITICAL_ERROR = ("critical", "criticalerror", "incorrectcritical")
_AFTER_AN_EMOJI = "\ufe0f🏻🏼🏽🏾🏿"
_DECISIONS = tuple(_SPELLINGS)


class DecisionRows:
    def __init__(self, table: Table, plan: Plan) -> None:
        self.spool = Spool()
        self._cells = Cells(table.notes)
        self._plan = plan
        self._taken = plan.taken
        self._seen = Register()
        self._unused: dict[str, None] = {}

    def add(self, row: int, record: Record) -> None:
        cells = self._cells
        cells.row = row
        given = {name: record.get(c[0]) for name, c in self._plan.columns.items() if c}
        written = cells.text(given.get("decision"))
        better = cells.text(given.get("better_answer"))
        better = better if better.strip() else ""
        if better and not written.strip():
            cells.note("A better answer with no decision was read as incorrect")
            written = "incorrect"
        found = ((name, record.get(column)) for name, column in self._plan.aspects.items())
        marks = cells.plain({name: cell for name, cell in found if not is_blank(cell)})
        if not (written.strip() or marks):
            cells.note("Rows with no decision were passed over")
            return
        word, decision = _word(written), decision_of(written) if written.strip() else ""
        if decision is None:
            raise BadRow(
                f"{quoted(written)} is no decision. Write correct, incorrect, bad_task or unsure."
            )
        task_id = cells.label(given["task_id"], "id")
        if not task_id:
            raise BadRow("the task's id is empty.")
        critical = word in _CRITICAL_ERROR or self._critical(given.get("critical"))
        if critical and decision != "incorrect":
            raise BadRow(
                f"only an incorrect answer can be critical, and this one is {decision or 'not'}."
            )
        note = cells.text(given.get("note"))
        extra = cells.plain({c: value for c, value in record.items() if c not in self._taken})
        self._unused.update((c, None) for c, cell in extra.items() if not is_blank(cell))
        if (decision and self._is_new(task_id, decision, row, repeat_counts=bool(marks))) or marks:
            self.spool.append((row, task_id, decision, note, critical, extra, better, marks))

    def finish(self) -> None:
        if unused := [column for column in self._unused if not field_named(column)]:
            self._cells.notes.add(
                f"No part of a decision and no aspect of the scorecard is called {listed(unused)}, "
                "so those cells were not imported"
            )

    def __iter__(self) -> Iterator[DecisionRow]:
        return (DecisionRow(*values) for values in self.spool)

    def _critical(self, value: Any) -> bool:
        word = _word(self._cells.text(value))
        if word and word not in f"{_YES} {_NO} x critical".split():
            raise BadRow(f"critical is {quoted(value)}. Write yes or no, or leave it empty.")
        return bool(word) and word not in _NO.split()

    def _is_new(self, task_id: str, decision: str, row: int, *, repeat_counts: bool) -> bool:
        earlier = self._seen.get(task_id)
        if earlier is None:
            self._seen.set(task_id, row * len(_DECISIONS) + _DECISIONS.index(decision))
            return True
        first, position = divmod(earlier, len(_DECISIONS))
        if _DECISIONS[position] != decision:
            raise BadRow(
                f"{quoted(task_id)} is {decision} here, but {_DECISIONS[position]} in row {first}."
            )
        if not repeat_counts:
            self._cells.note("Rows that repeat an earlier decision were passed over")
        return False


def decision_of(written: str) -> str | None:
    word = _word(written)
    return "incorrect" if word in _CRITICAL_ERROR else _DECISION_OF.get(word)


def _word(written: str) -> str:
    """Words lose their case and punctuation. Numbers and signs do not: -1 is not 1."""
    word = bare(written)
    return word if word.isalpha() else written.strip().rstrip(_AFTER_AN_EMOJI)


_DECISION_OF = {_word(w): name for name, words in _SPELLINGS.items() for w in words.split()}
