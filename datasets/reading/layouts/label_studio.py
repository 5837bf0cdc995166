"""Label Studio's JSON export: its data as a run, and its annotations as decisions."""

from collections.abc import Iterator
from typing import Any

from ..cells import dig, items, members
from ..decisions import decision_of
from ..fields import column_for
from ..tables import Record, Table
from .layout import Convert, Layout, present


def _recognises(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list)


def _task_id(task: Record) -> Any:
    data = members(task.get("data"))
    return data.get(column_for("task_id", data) or "", task.get("id"))


def _annotation(annotation: Any) -> Record:
    """Its first choice that spells a decision is the decision. Other controls keep their names."""
    cells: Record = {}
    for result in items(dig(annotation, "result")):
        value, name = dig(result, "value"), str(dig(result, "from_name"))
        chosen = items(dig(value, "choices"))
        if len(chosen) == 1 and "decision" not in cells and decision_of(str(chosen[0])):
            cells["decision"] = chosen[0]
        elif dig(result, "type") == "textarea":
            text = "\n".join(map(str, items(dig(value, "text"))))
            cells[name if column_for("better_answer", [name]) or "note" in cells else "note"] = text
        elif chosen:
            cells[name] = chosen[0] if len(chosen) == 1 else chosen
        else:
            cells[name] = dig(value, "rating") or dig(value, "number") or value
    return cells


def _ruling(task: Record) -> Record:
    """Where annotators disagree and none is marked as ground truth, a curator must settle it."""
    made = [one for one in items(task.get("annotations")) if not dig(one, "was_cancelled")]
    made = [one for one in made if dig(one, "ground_truth")] or made
    cells: Record = {"decision": ""}
    rulings = []
    for annotation in map(_annotation, made):
        cells |= annotation
        if "decision" in annotation:
            rulings.append(str(decision_of(str(annotation["decision"]))))
    if len(set(rulings)) > 1:
        note = f"Annotators in Label Studio disagree: {', '.join(rulings)}. {cells.get('note', '')}"
        cells |= {"decision": "unsure", "note": note.strip()}
    return cells


def _answers(table: Table) -> Convert:
    def convert(task: Record, row: int) -> Iterator[Record]:
        decision = decision_of(str(_ruling(task)["decision"]))
        if decision:
            table.notes.add("Import this file as decisions too, to make its annotations decisions")
        data = members(task.get("data"))
        yield {
            **({} if column_for("task_id", data) else present(task_id=task.get("id"))),
            **data,
            "source_tool": "Label Studio",
            **present(source_verdict=decision if decision in ("correct", "incorrect") else None),
        }

    return convert


ANSWERS = Layout("Label Studio export", _recognises, _answers)
DECISIONS = Layout(
    "Label Studio export",
    _recognises,
    lambda table: lambda task, row: [{"task_id": _task_id(task), **_ruling(task)}],
)
