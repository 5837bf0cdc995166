"""Records become tasks, and in a run's file their responses."""

from collections.abc import Iterator
from string import ascii_uppercase as LETTERS
from typing import Any

from .cells import Cells, is_blank, members
from .choices import Choices, several_keys
from .conversations import Asked, as_chat, read_asked, read_messages
from .faults import BadFile, BadRow, Unsettled
from .fields import bare, is_export
from .ids import Ids
from .keys import KeyEvidence, KeyStyle
from .literals import parse_nested
from .model_columns import run_names
from .passages import read_passages
from .plans import Plan
from .references import (
    AND,
    final_answer,
    note_doubts,
    read_context,
    read_expected,
    read_facts,
    read_references,
)
from .responses import OF_THE_RUN, STATUSES, USAGE, closing_response, read_response, tidy_usage
from .rows import OPEN_MARK, InputRow, Purpose, ReadOptions
from .spools import Register, Spool
from .tables import Record, Table

MAX_RUNS = 200

_PROVENANCE = {bare(n): n for n in ("source_dataset", "scoring_profile", "split", "source_task_id")}
_LISTS = ("references", "incorrect_references", "choices")
_EXPECTED, _REFERENCES = 4, 5  # where InputRow has them


class TaskRows:
    """Takes records one by one. Keys stay open until the whole file has been seen."""

    def __init__(
        self, table: Table, head: list[Record], plan: Plan, purpose: Purpose, options: ReadOptions
    ) -> None:
        self.table, self.purpose, self.options = table, purpose, options
        self.spool = Spool()
        self.runs: dict[str, str] = {}  # each with the run that it is a sample of, or itself
        self.ids = Ids(may_repeat=options.repeated_ids)
        self._cells = Cells(table.notes)
        self._evidence = KeyEvidence()
        self._style = KeyStyle()
        self._tasks_taken = Register()
        self._export = all(map(is_export, head))
        self._single = [(name, c[0]) for name, c in plan.columns.items() if len(c) == 1]
        self._several = [(name, c) for name, c in plan.columns.items() if len(c) > 1]
        self._kept = self._also_metadata(plan)
        self._taken = plan.taken - self._kept
        self._closing_turn = plan.closing_turn
        responses = plan.columns.get("response", [])
        names = run_names(responses) if len(responses) > 1 else [""] * len(responses)
        self._responses = list(zip(names, responses, strict=True))
        first_choices = (self._given(record).get("choices") for record in head)
        self._choices = Choices(
            self._cells, plan.columns.get("choices", []), first_choices, export=self._export
        )

    def add(self, row: int, record: Record) -> None:
        cells = self._cells
        cells.row = row
        given = self._given(record)
        get = given.get

        task_id = cells.label(get("task_id"), "id")
        asked = read_asked(get("input_text"), get("messages"), cells, get("response"))
        question = asked.question
        if not question.strip() and not (task_id and self.purpose is Purpose.RESPONSES):
            raise BadRow("the question is empty.")
        metadata, extra = self._leftovers(record, get("metadata"))
        if asked.prompt and not self._kept:
            extra.setdefault("prompt", asked.prompt)
        expected, references = self._references(given, asked, metadata)
        choices, meanings = self._choices.read(get("choices"), question, expected)
        facts, context = self._facts_and_context(given, () if choices else references)
        if choices and meanings and (keys := several_keys(expected, meanings, cells)):
            expected, references, meanings = keys, (keys,), None
        incorrect = read_references(get("incorrect_references"), cells, verbatim=self._export)
        category = cells.label(get("category"), "category")
        subcategory = cells.label(get("subcategory"), "subcategory")
        capability = cells.label(get("capability"), "capability")
        passages, about = read_passages(get("contexts"), cells)
        if about and not self._kept:
            extra["contexts_about"] = about
        model = cells.label(get("run"), "run's name")
        sample = cells.label(get("sample"), "sample")
        run = f"{model} {'sample ' * sample.isdigit()}{sample}".strip() if sample else model
        answers = self._answers(record, asked)

        id_given = bool(task_id)
        if id_given:
            self.ids.claim(task_id, run, row)
        else:
            task_id = self.ids.make(question, choices, asked.messages[:-1], run)
        if run and self.purpose is Purpose.TASKS:
            if self._tasks_taken.get(task_id):
                return
            self._tasks_taken.set(task_id, row)
            run = model = ""
        if meanings:
            self._evidence.add(meanings, row, expected)
        task = (
            row, task_id, id_given, question, expected, references, incorrect, choices, facts,
            context, category, subcategory, capability, metadata, extra, asked.messages, passages,
        )  # fmt: skip
        steps = read_messages(as_chat(given["steps"]) or [], cells) if "steps" in given else ()
        for name, response, status in answers:
            part = self._count_run(f"{run} {name}".strip(), f"{model} {name}".strip())
            closes = asked.closes_with(response)
            after = (steps or asked.after[: -1 if closes else None], closes)
            self.spool.append(((*task, *after, response, status, part), meanings))

    def finish(self) -> None:
        notes = self.table.notes
        try:
            self._style = self._evidence.settle(
                self.options, notes, usual_base=self.table.key_base, export=self._export
            )
            self._evidence.check(self._style, notes)
        except (Unsettled, BadFile):
            if self.purpose is not Purpose.RESPONSES or self.options.logs:
                raise  # else the dataset has the keys

    def __iter__(self) -> Iterator[InputRow]:
        one_run = len(self.runs) == 1
        for values, meanings in self.spool:
            if meanings and (position := self._style.position(meanings)) is not None:
                values = _with_key(values, LETTERS[position])
            yield InputRow(*values[:-1]) if one_run else InputRow(*values)

    def _also_metadata(self, plan: Plan) -> set[str]:
        """Release 0.1.0 kept these columns as metadata, where scripts may still look for them."""
        if self._export or self.options.logs or not plan.one("input_text"):
            return set()
        names = ("messages", "contexts", "steps")
        columns = {column for name in names for column in plan.columns.get(name, ())}
        return columns.intersection(self.table.columns).difference(names * self.table.converted)

    def _given(self, record: Record) -> Record:
        given = {name: record.get(column) for name, column in self._single}
        for name, columns in self._several:
            given[name] = [record.get(column) for column in columns]
        if self._export:  # a workbook has these lists an item a line
            for name in _LISTS:
                if type(cell := given.get(name)) is str and _is_lines(cell):
                    given[name] = cell.split("\n") if cell != given.get("expected_output") else cell
        return given

    def _count_run(self, run: str, group: str) -> str:
        self.runs[run] = group
        if len(self.runs) > MAX_RUNS:
            raise BadFile(f"the file holds more runs than the limit of {MAX_RUNS}.")
        return run

    def _references(
        self, given: Record, asked: Asked, metadata: Record
    ) -> tuple[str, tuple[str, ...]]:
        one = given.get("expected_output")
        if self._closing_turn == "expected_output":
            one = asked.reply
        if type(one) is str and not self._export and (final := final_answer(one)):
            self._cells.note("The final answer of a worked solution was taken as the reference")
            metadata.setdefault("worked_solution", self._cells.text(one))
            one = [final]
        expected, references = self._accepted(one, given.get("references"))
        if expected:
            if not self._export:
                note_doubts(expected, asked.question, self._cells)
        elif not (self.purpose is Purpose.RESPONSES or self.options.logs or OPEN_MARK in metadata):
            advice = " If such rows are logs, add --logs." if self.purpose is Purpose.RUN else ""
            raise BadRow(f"the reference is empty.{advice}")
        return expected, references

    def _accepted(self, one: Any, many: Any) -> tuple[str, tuple[str, ...]]:
        cells = self._cells
        references = read_references(many, cells, verbatim=self._export)
        if references and type(one) is str and (one in references or self._export):
            text = cells.text(one)
            return (text if text.strip() else references[0]), references
        expected = read_expected(one, cells)
        if len(expected) > 1 and references:
            references = tuple(dict.fromkeys(expected + references))
        references = references or expected
        return (expected or references or ("",))[0], references

    def _facts_and_context(self, given: Record, references: tuple[str, ...]) -> tuple[str, str]:
        cells, facts, context = self._cells, given.get("facts"), given.get("context")
        verbatim = self._export
        if facts is not None:
            facts = (
                cells.text(facts) if verbatim and type(facts) is str else read_facts(facts, cells)
            )
        if context is not None:
            as_text = verbatim and type(context) is str
            context = cells.text(context) if as_text else read_context(context, cells)
        if not facts and not verbatim and len(references) == 1 and AND in references[0]:
            cells.note(f"A reference with {AND} was also taken as the task's facts")
            facts = references[0]
        return facts or "", context or ""

    def _leftovers(self, record: Record, given: Any) -> tuple[Record, Record]:
        """The row's metadata, and the columns that no field claims."""
        cells, taken = self._cells, self._taken
        extra = {} if taken.issuperset(record) else {c: record[c] for c in record if c not in taken}
        metadata: Record = {}
        if given is not None:
            parsed = parse_nested(given) if isinstance(given, str) else given
            metadata = cells.plain(members(parsed))
            if not isinstance(parsed, dict) and not is_blank(given):
                extra["metadata_as_written"] = given
        if not extra:
            return metadata, extra
        extra = cells.plain(extra)
        for column in list(extra):
            name = column[9:] if column.startswith("metadata.") else _PROVENANCE.get(bare(column))
            if name and not is_blank(value := extra.pop(column)):
                metadata.setdefault(name, value)
        if (self._responses or self._closing_turn) and extra.get("status") in STATUSES:
            del extra["status"]
        if self.purpose is Purpose.TASKS:
            if self._responses:
                extra = {name: value for name, value in extra.items() if name not in OF_THE_RUN}
        elif not USAGE.keys().isdisjoint(extra):
            tidy_usage(extra)
        return metadata, extra

    def _answers(self, record: Record, asked: Asked) -> list[tuple[str, str | None, str]]:
        """For each column of responses: the name of its run, the response and its status."""
        if self.purpose is Purpose.TASKS:
            return [("", None, "ok")]
        if not self._responses or (
            asked.reply and all(record.get(column) is None for _, column in self._responses)
        ):
            return [("", *closing_response(record, asked, self._cells))]
        return [(name, *read_response(record, c, self._cells)) for name, c in self._responses]


def _is_lines(cell: str) -> bool:
    return "\n" in cell and not any(mark in cell for mark in ";|<[{")


def _with_key(values: tuple[Any, ...], letter: str) -> tuple[Any, ...]:
    """A lone reference that only spells the key becomes the key's letter too."""
    key, references = values[_EXPECTED], values[_REFERENCES]
    if references == (key,) or (len(references) == 1 and references[0] in tuple(LETTERS)):
        references = (letter,)
    return (*values[:_EXPECTED], letter, references, *values[_REFERENCES + 1 :])
