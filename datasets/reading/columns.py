"""Which column fills which field: the user's word first, then the layout, then the names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from string import ascii_lowercase

from .cells import Cells, is_blank
from .conversations import as_chat, read_asked
from .faults import BadRow, listed, quoted
from .fields import BY_NAME, bare, field_named, fields_for
from .json_cells import look_inside
from .model_columns import model_columns
from .notes import Notes
from .plans import Plan, path_of, reach
from .references import final_answer
from .rows import Purpose, Question, ReadOptions
from .tables import Record, Table

_OPTION_PREFIXES = ("", "option", "choice", "opt", "op", "ending", "answer", "answeroption")
SEVERAL_COLUMNS = ("choices", "references", "incorrect_references", "response")
# In a run these as often hold a grade or an explanation, so they count only beside options.
_WEAK_REFERENCES = ("key", "label", "correct", "solution")
_TEXTS = ("input_text", "expected_output", "response")
_REQUIRED: dict[Purpose, list[tuple[str, ...]]] = {
    Purpose.TASKS: [("input_text",), ("expected_output", "references")],
    Purpose.RUN: [("input_text",), ("expected_output", "references"), ("response",)],
    Purpose.RESPONSES: [("task_id", "input_text"), ("response",)],
    Purpose.DECISIONS: [("task_id",), ("decision",)],
}
_WORDS = {
    "task_id": "the task's id",
    "input_text": "the question",
    "expected_output": "the reference",
    "response": "the response",
    "choices": "the options",
}


def plan_columns(table: Table, head: list[Record], purpose: Purpose, options: ReadOptions) -> Plan:
    plan = Plan()
    _take_given(plan, table, head, purpose, options.mapping)
    _take_aspects(plan, table.columns, options.aspects)
    settled = set(plan.columns)
    for name, column in table.mapping.items():
        if name not in plan.columns and column not in plan.taken:
            plan.columns[name] = [column]
    if purpose is not Purpose.DECISIONS:
        _take_series(plan, table.columns)
    passed_over = ("run", "sample", *(("contexts", "steps") if purpose is Purpose.TASKS else ()))
    for known in fields_for(purpose):
        if known.name not in plan.columns and known.name not in passed_over:
            _take_by_name(plan, known.name, table.columns, head, purpose)
    if purpose is not Purpose.DECISIONS:
        _take_by_near_name(plan, table.columns)
        if purpose is Purpose.TASKS and plan.one("response") == "outputs":  # LangSmith's examples
            plan.columns.setdefault("expected_output", plan.columns.pop("response"))
        look_inside(plan, head)
        _find_closing_turn(plan, head, purpose)
    if purpose in (Purpose.RUN, Purpose.RESPONSES) and "response" not in plan.columns:
        _find_responses(plan, table.columns, head, purpose, logs=options.logs)
    _ask_for_missing(plan, table, purpose, logs=options.logs)
    _note_rivals(plan, table.columns, head, settled | set(table.mapping))
    renamed = [
        f"{_WORDS.get(name, name)} from {listed(columns)}"
        for name, columns in plan.columns.items()
        if name not in settled and columns and [bare(c) for c in columns] != [bare(name)]
    ]
    if renamed:
        plan.notes.insert(0, "Took " + "; ".join(renamed))
    return plan


def _take_given(
    plan: Plan, table: Table, head: list[Record], purpose: Purpose, given: Mapping[str, str]
) -> None:
    names = [known.name for known in fields_for(purpose)]
    for word, wanted in given.items():
        name = next((n for n in names if bare(word) in BY_NAME[n].column_names), None)
        if name is None:
            text = f"there is no field {quoted(word)}. The fields are {', '.join(names)}."
            plan.questions.append(Question(text))
            continue
        columns = _columns_named(wanted, table.columns, head) if wanted else []
        if columns is None:
            text = f"there is no column {quoted(wanted)}. The columns are {listed(table.columns)}."
            plan.questions.append(Question(text, name))
        elif len(columns) > 1 and name not in SEVERAL_COLUMNS:
            plan.questions.append(Question(f"{name} takes one column, not several.", name))
        plan.columns[name] = columns or []


def _columns_named(wanted: str, columns: list[str], head: list[Record]) -> list[str] | None:
    """One column, or several joined by commas. A column's own name may hold commas too."""
    found, parts = [], wanted.split(",")
    while parts:
        for length in range(len(parts), 0, -1):
            if column := _column_named(",".join(parts[:length]), columns, head, length == 1):
                found.append(column)
                parts = parts[length:]
                break
        else:
            return None
    return list(dict.fromkeys(found))


def _column_named(name: str, columns: list[str], head: list[Record], loosely: bool) -> str | None:
    if name in columns or name.strip() in columns:
        return name if name in columns else name.strip()
    if not loosely or not bare(name):
        return None
    if any(reach(record, path_of(name)) is not None for record in head):
        return name
    names = (bare(name), f"column{name.strip()}")  # a table with no header has `column 1`
    return next((column for column in columns if bare(column) in names), None)


def _take_aspects(plan: Plan, columns: list[str], aspects: Sequence[str]) -> None:
    """Before the fields, since an aspect may be called `comment` or `label`."""
    free = {bare(c): c for c in reversed(columns) if c not in plan.taken and c not in BY_NAME}
    free |= {c: c for c in columns if c in aspects and c not in ("task_id", "decision")}
    for name in aspects:
        column = free.get(name) or free.get(bare(name)) or free.get(f"marks{bare(name)}")
        if column or "marks" in columns:
            plan.aspects[name] = column or f"marks.{name}"
    if aspects and "marks" in columns:
        plan.spent.add("marks")


def _take_series(plan: Plan, columns: list[str]) -> None:
    """Options in columns A to D or choice0 to choice3; references in reference_1, reference_2."""
    free = {bare(column): column for column in columns if column not in plan.taken}
    named = {field_named(column) for column in columns}
    if "choices" not in plan.columns and "choices" not in named:
        for prefix in _OPTION_PREFIXES:
            series = _series(free, prefix, numbered=prefix not in ("", "answer"))
            if len(series) >= (3 if prefix == "answer" else 2):
                plan.columns["choices"] = series
                break
    if "references" not in plan.columns and "references" not in named:
        for prefix in ("reference", "ref", "acceptedanswer", "alias"):
            if len(series := _series(free, prefix, numbered=True)) > 1:
                plan.columns["references"] = series
                break


def _series(free: dict[str, str], prefix: str, *, numbered: bool) -> list[str]:
    numbers = [str(number) for number in range(100)]
    for suffixes in (ascii_lowercase, numbers, numbers[1:]) if numbered else (ascii_lowercase,):
        series = []
        for suffix in suffixes:
            if prefix + suffix not in free:
                break
            series.append(free[prefix + suffix])
        if series:
            return series
    return []


def _take_by_name(
    plan: Plan, name: str, columns: list[str], head: list[Record], purpose: Purpose
) -> None:
    names = BY_NAME[name].column_names
    if name == "expected_output" and not any(field_named(c) == "choices" for c in columns):
        weak: tuple[str, ...] = () if plan.one("choices") else _WEAK_REFERENCES
        if any(final_answer(str(r[c])) for r in head for c in r if bare(c) == "solution"):
            weak = tuple(n for n in weak if n != "solution")
        names = [n for n in names if n not in weak or (purpose is Purpose.TASKS and n != "correct")]
        if any(field_named(c) == "references" and bare(c) != "aliases" for c in columns):
            names = [n for n in names if n not in weak]
    if name == "decision" and {"verdict_source", "p_correct"} & set(columns):
        # An export's verdicts are mostly the metric's, not a person's.
        names = [n for n in names if n not in ("verdict", "passed")]
    taken = plan.taken
    found = [column for column in columns if bare(column) in names and column not in taken]
    if name in ("messages", "steps"):
        found = [c for c in found if _holds_chats(c, head)]
    if not found:
        return
    found.sort(key=lambda column: (column != name, names.index(bare(column))))
    best = found[0]
    if bare(best) != bare(name):
        best = next((column for column in found if _mostly_filled(column, head)), best)
    plan.columns[name] = [best]
    if f"{best} (2)" in columns:
        plan.columns[name] = []
        text = (
            f"two columns are named {quoted(best)}, so the second is called "
            f"{quoted(best + ' (2)')} here. Choose the one that holds "
            f"{_WORDS.get(name, f'the {name}')}, or rename one. Name it with --map {name}=COLUMN."
        )
        plan.questions.append(Question(text, name))


def _holds_chats(column: str, head: list[Record]) -> bool:
    cells = [c for record in head if not is_blank(c := record.get(column)) and c != "[]"]
    return not cells or any(map(as_chat, cells))


def _take_by_near_name(plan: Plan, columns: list[str]) -> None:
    """`Question (EN)`, `outputs.answer`, and `A` beside `Q`, where nothing else will do."""
    for name in ("input_text", "expected_output", "response"):
        if name in plan.columns or (name == "expected_output" and "references" in plan.columns):
            continue
        names = [n for n in BY_NAME[name].column_names if n not in ("answer", *_WEAK_REFERENCES)]
        near = [c for c in columns if "." in c and bare(c.partition(".")[0]) in names]
        near = [c for c in near if field_named(c.partition(".")[2]) in _TEXTS] or near
        if name != "response":  # those in brackets name a model
            near += [c for c in columns if "(" in c and bare(c.partition("(")[0]) in names]
        if name == "expected_output":
            near += [
                c for c in columns if bare(c) == "a" and bare(plan.one("input_text") or "") == "q"
            ]
        if len(near) == 1 and near[0] not in plan.taken:
            plan.columns[name] = near


def _mostly_filled(column: str, head: list[Record]) -> bool:
    return 2 * sum(not is_blank(record.get(column)) for record in head) > len(head)


def _find_closing_turn(plan: Plan, head: list[Record], purpose: Purpose) -> None:
    """A chat that ends with the assistant's turn has its response, or a task's reference, in it."""
    name = "expected_output" if purpose is Purpose.TASKS else "response"
    if plan.one(name) or (purpose is Purpose.TASKS and plan.one("references")):
        return
    apply = plan.applier(set(head[0]) if head else set())
    for record in head:
        with suppress(BadRow, RecursionError):
            question, chat = (
                apply(record).get(plan.one(n) or "") for n in ("input_text", "messages")
            )
            if read_asked(question, chat, Cells(Notes())).after:
                plan.closing_turn = name
                plan.notes.append(f"Each conversation's closing turn is {_WORDS[name]}")
                return


def _find_responses(
    plan: Plan, columns: list[str], head: list[Record], purpose: Purpose, *, logs: bool
) -> None:
    """`answer` is the response where another column is the reference, or none is needed."""
    if plan.closing_turn:
        return
    answer = next((c for c in columns if bare(c) == "answer"), None)
    if answer and answer == plan.one("expected_output"):
        references = bare(plan.one("references") or "")
        has_reference = references and "alias" not in references and not plan.one("choices")
        lacks_task = purpose is Purpose.RESPONSES and not _asks(plan)
        free = [column for column in columns if column not in plan.taken]
        is_logged = logs and not model_columns(free, head, answer)
        if (
            lacks_task
            or is_logged
            or (has_reference and references.startswith(("gro", "gold", "exp")))
        ):
            del plan.columns["expected_output"]
    free = [column for column in columns if column not in plan.taken]
    if answer in free:
        plan.columns["response"] = [answer]
        return
    reference = plan.one("expected_output") or plan.one("references")
    if found := model_columns(free, head, reference):
        plan.columns["response"] = found
        if len(found) > 1:
            plan.notes.append(
                "Each column of responses is one run; --map response=COLUMN,COLUMN chooses others"
            )


def _note_rivals(plan: Plan, columns: list[str], head: list[Record], settled: set[str]) -> None:
    taken = plan.taken
    for column in columns:
        name = field_named(column) or ""
        used = plan.one(name)
        in_doubt = name in _WORDS and used and name not in settled and bare(used) != bare(name)
        if in_doubt and column not in taken and _mostly_filled(column, head):
            plan.notes.append(
                f"{quoted(column)} could hold {_WORDS[name]} too; --map {name}=COLUMN chooses"
            )


def _asks(plan: Plan) -> bool:
    return bool(plan.one("input_text") or plan.one("messages"))


def _ask_for_missing(plan: Plan, table: Table, purpose: Purpose, *, logs: bool) -> None:
    asked = {question.field for question in plan.questions} | {plan.closing_turn}
    if plan.aspects or plan.one("better_answer"):
        asked.add("decision")
    if plan.one("messages"):
        asked.add("input_text")
    if logs:
        asked.add("expected_output")
    only_responses = plan.one("response") and not _asks(plan) and plan.one("task_id")
    for group in _REQUIRED[purpose]:
        name = group[0]
        if asked.intersection(group) or any(plan.one(member) for member in group):
            continue
        what = _WORDS.get(name, f"the {name}")
        if group == ("task_id", "input_text"):
            what += " or the question"
        text = (
            f"no column holds {what} ({name}). The columns are {listed(table.columns)}. "
            f"Name it with --map {name}=COLUMN."
        )
        if only_responses and name == "input_text":
            text += " A file of ids and responses goes into an existing dataset, with --dataset."
        if name == "expected_output" and purpose is Purpose.RUN:
            text += " If these are logs, which have no references, add --logs."
        plan.questions.append(Question(text, name))
