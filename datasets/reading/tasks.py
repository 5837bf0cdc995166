"""Records become tasks, and in a run's file their responses."""

from collections.abc import Iterator
from string import ascii_uppercase as LETTERS
from typing import Any

from .cells import Cells, is_blank, members
from .choices import Choices
from .columns import Plan
from .faults import BadFile, BadRow, Unsettled, listed
from .fields import bare, is_export
from .ids import Ids
from .keys import KeyEvidence, KeyStyle
from .literals import parse_nested
from .messages import question_text
from .model_columns import run_names
from .references import AND, read_context, read_expected, read_facts, read_references
from .responses import OF_THE_RUN, STATUSES, USAGE, read_response, tidy_usage
from .rows import InputRow, Purpose, ReadOptions
from .spools import Register, Spool
from .tables import Record, Table

MAX_RUNS = 200

_PROVENANCE = {bare(n): n for n in ("source_dataset", "scoring_profile", "split", "source_task_id")}
_EXPECTED, _REFERENCES = 4, 5  # where InputRow has them


class TaskRows:
    """Takes records one by one. Keys stay open until the whole file has been seen."""

    def __init__(
        self, table: Table, head: list[Record], plan: Plan, purpose: Purpose, options: ReadOptions
    ) -> None:
        self.table, self.purpose, self.options = table, purpose, options
        self.spool = Spool()
        self.runs: dict[str, None] = {}
        self.ids = Ids(may_repeat=options.repeated_ids)
        self._cells = Cells(table.notes)
        self._evidence = KeyEvidence()
        self._style = KeyStyle()
        self._tasks_taken = Register()
        self._export = all(map(is_export, head))
        self._single = [(name, c[0]) for name, c in plan.columns.items() if len(c) == 1]
        self._several = [(name, c) for name, c in plan.columns.items() if len(c) > 1]
        self._taken = plan.taken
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
        question = self._question(get("input_text"))
        expected, references = self._references(get("expected_output"), get("references"))
        if not question.strip() and not (task_id and self.purpose is Purpose.RESPONSES):
            raise BadRow("the question is empty.")
        if not expected and self.purpose is not Purpose.RESPONSES:
            raise BadRow("the reference is empty.")
        choices, meanings = self._choices.read(get("choices"), question, expected)
        facts, context = self._facts_and_context(given, references)
        incorrect = read_references(get("incorrect_references"), cells)
        category = cells.label(get("category"), "category")
        subcategory = cells.label(get("subcategory"), "subcategory")
        capability = cells.label(get("capability"), "capability")
        metadata, extra = self._leftovers(record, get("metadata"))
        run = cells.label(get("run"), "run's name")
        answers = self._answers(record, run)

        id_given = bool(task_id)
        if id_given:
            self.ids.claim(task_id, run, row)
        else:
            task_id = self.ids.make(question, choices, run)
        if run and self.purpose is Purpose.TASKS:
            if self._tasks_taken.get(task_id):
                return
            self._tasks_taken.set(task_id, row)
        if meanings:
            self._evidence.add(meanings, row, expected)
        task = (
            row, task_id, id_given, question, expected, references, incorrect, choices,
            facts, context, category, subcategory, capability, metadata, extra, (), (), (),
        )  # fmt: skip
        for answer in answers:
            self._count_run(answer[2])
            self.spool.append((task + answer, meanings))

    def finish(self) -> None:
        notes = self.table.notes
        try:
            self._style = self._evidence.settle(
                self.options, notes, usual_base=self.table.key_base, export=self._export
            )
            self._evidence.check(self._style, notes)
        except (Unsettled, BadFile):
            if self.purpose is not Purpose.RESPONSES:  # there the dataset has the keys
                raise

    def __iter__(self) -> Iterator[InputRow]:
        one_run = len(self.runs) == 1
        for values, meanings in self.spool:
            if meanings and (position := self._style.position(meanings)) is not None:
                values = _with_key(values, LETTERS[position])
            yield InputRow(*values[:-1]) if one_run else InputRow(*values)

    def _given(self, record: Record) -> Record:
        given = {name: record.get(column) for name, column in self._single}
        for name, columns in self._several:
            given[name] = [record.get(column) for column in columns]
        return given

    def _count_run(self, run: str) -> None:
        self.runs[run] = None
        if len(self.runs) > MAX_RUNS:
            raise BadFile(f"the file holds more runs than the limit of {MAX_RUNS}.")

    def _question(self, value: Any) -> str:
        if type(value) is not str:
            value = question_text(value)
            if isinstance(value, dict | list) and value:
                parts = listed(list(map(str, value))) if isinstance(value, dict) else "items"
                raise BadRow(
                    f"the question is not text: it has {parts}. "
                    "Name the part to use, as in --map input_text=COLUMN.PART."
                )
            value = None if is_blank(value) else value
        return self._cells.text(value)

    def _references(self, one: Any, many: Any) -> tuple[str, tuple[str, ...]]:
        cells = self._cells
        references = read_references(many, cells)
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
        if self._responses and extra.get("status") in STATUSES:
            del extra["status"]
        if self.purpose is Purpose.TASKS:
            if self._responses:
                extra = {name: value for name, value in extra.items() if name not in OF_THE_RUN}
        elif not USAGE.keys().isdisjoint(extra):
            tidy_usage(extra)
        return metadata, extra

    def _answers(self, record: Record, run: str) -> list[tuple[str | None, str, str]]:
        if self.purpose is Purpose.TASKS:
            return [(None, "ok", "")]
        return [
            (*read_response(record, column, self._cells), f"{run} {name}".strip())
            for name, column in self._responses
        ]


def _with_key(values: tuple[Any, ...], letter: str) -> tuple[Any, ...]:
    """A lone reference that only spells the key becomes the key's letter too."""
    key, references = values[_EXPECTED], values[_REFERENCES]
    if references == (key,) or (len(references) == 1 and references[0] in tuple(LETTERS)):
        references = (letter,)
    return (*values[:_EXPECTED], letter, references, *values[_REFERENCES + 1 :])
