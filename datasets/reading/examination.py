"""One walk through a table: plan its columns, check every row, and keep what was found."""

from collections.abc import Callable
from dataclasses import dataclass, field

from . import limits
from .cells import Cells, dig
from .columns import Plan, path_of, plan_columns
from .decisions import DecisionRows
from .faults import BadFile, BadRow, Unsettled, quoted
from .fields import bare
from .layouts import apply_layout
from .notes import Notes
from .rows import InputError, Problem, Purpose, Question, ReadOptions
from .tables import Record, Table
from .tasks import TaskRows

_RUN_COLUMNS = ("run", "runname", "model", "modelname", "modelid", "system", "candidate")
_REPEATS_OF_SEVERAL_RUNS = 0.25  # two whole runs make half of the rows repeats


@dataclass(slots=True)
class Examination:
    table: Table
    purpose: Purpose
    options: ReadOptions
    head: list[Record] = field(default_factory=list)
    plan: Plan = field(default_factory=Plan)
    rows: TaskRows | DecisionRows | None = None
    problems: list[Problem] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def run(self, load: Callable[[Table], None]) -> None:
        """Raises InputError for a file that no option can mend."""
        try:
            load(self.table)
            if self.purpose is not Purpose.DECISIONS:
                apply_layout(self.table)
            self._read()
        except Unsettled as unsettled:
            self.questions += unsettled.questions
        except BadFile as fault:
            raise self._refusal(str(fault), fault.row) from None
        except RecursionError:
            raise self._refusal(limits.TOO_DEEP) from None
        except UnicodeError as error:
            raise self._refusal(f"its text is damaged or cut short ({error}).") from None
        except OSError as error:
            raise self._refusal(f"it cannot be read: {error.strerror or error}.") from None

    @property
    def runs(self) -> tuple[str, ...]:
        names = tuple(self.rows.runs) if isinstance(self.rows, TaskRows) else ()
        return names if len(names) > 1 else ("",)

    @property
    def notes(self) -> tuple[str, ...]:
        return (*(f"{note}." for note in self.plan.notes), *self.table.notes.sentences())

    def _refusal(self, cause: str, row: int | None = None) -> InputError:
        return InputError([Problem(self.table.name, row, cause), *self.problems])

    def _read(self) -> None:
        self.head = self.table.head()
        for record in self.head:
            self._learn_columns(record)
        self.plan = self._plan()
        self._walk()
        # A JSON key may first appear anywhere, and only the whole file shows several runs.
        self._find_run_column()
        if (plan := self._plan()).columns != self.plan.columns or plan.questions:
            self.plan = plan
            if plan.questions and not self.table.columns:
                raise BadFile(
                    "it has no rows that can be read." if self.problems else "it has no rows."
                )
            if plan.questions:
                raise Unsettled(*plan.questions)
            self._walk()
        assert self.rows is not None
        if not self.rows.spool and not self.problems:
            what = "decisions" if self.purpose is Purpose.DECISIONS else "rows"
            raise BadFile(f"it has no {what}.")
        self.rows.finish()

    def _plan(self) -> Plan:
        return plan_columns(self.table, self.head, self.purpose, self.options.mapping)

    def _walk(self) -> None:
        table, plan = self.table, self.plan
        self.problems = []
        self.rows = rows = None if plan.questions else self._collector()
        known = set(table.columns)
        paths = {column: path_of(column) for column in plan.taken - known}
        for row, record in table.records():
            try:
                if isinstance(record, BadRow):
                    raise record
                if not known.issuperset(record):
                    self._learn_columns(record)
                    known.update(record)
                if rows is None:
                    continue
                if paths:
                    record = record | {name: dig(record, *path) for name, path in paths.items()}
                rows.add(row, record)
            except BadRow as fault:
                self._bad_row(row, str(fault))
            except RecursionError:
                self._bad_row(row, limits.TOO_DEEP)
            if row > limits.MAX_ROWS:
                raise BadFile(f"it has more rows than the limit of {limits.MAX_ROWS:,}.")
            if rows is not None and rows.spool.size > 2 * limits.MAX_FILE_BYTES:
                limits.check_unpacked(rows.spool.size, rows.spool.size)

    def _collector(self) -> TaskRows | DecisionRows:
        if self.purpose is Purpose.DECISIONS:
            return DecisionRows(self.table, self.plan)
        return TaskRows(self.table, self.head, self.plan, self.purpose, self.options)

    def _bad_row(self, row: int, cause: str) -> None:
        self.problems.append(Problem(self.table.name, row, cause))
        if len(self.problems) > limits.MAX_BAD_ROWS:
            raise BadFile(f"reading stopped at the limit of {limits.MAX_BAD_ROWS:,} bad rows.")

    def _learn_columns(self, record: Record) -> None:
        self.table.columns = list(dict.fromkeys([*self.table.columns, *record]))
        limits.check_columns(len(self.table.columns))

    def _find_run_column(self) -> None:
        """Tasks that repeat, beside a column that names a model, are several runs."""
        rows, table = self.rows, self.table
        if not isinstance(rows, TaskRows) or "run" in self.plan.columns:
            return
        if rows.ids.repeats < _REPEATS_OF_SEVERAL_RUNS * max(
            1, len(rows.spool) + len(self.problems)
        ):
            return
        free = {bare(column): column for column in table.columns if column not in self.plan.taken}
        for column in (free[name] for name in _RUN_COLUMNS if name in free):
            if self._varies(column):
                table.mapping["run"] = column
                table.notes.add(f"Tasks repeat, so each value of {quoted(column)} is one run")
                return

    def _varies(self, column: str) -> bool:
        values = set()
        for _, record in self.table.records():
            if isinstance(record, dict) and isinstance(record.get(column), str | int):
                values.add(record[column])
                if len(values) > 1:
                    return True
        return False

    def printable(self, value: object) -> str:
        """Any cell or column name, fit for a page."""
        try:
            return Cells(Notes()).text(value)
        except (BadRow, RecursionError):
            return "…"
