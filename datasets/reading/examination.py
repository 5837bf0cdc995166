"""One walk through a table: plan its columns, check every row, and keep what was found."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from . import limits
from .cells import Cells
from .columns import plan_columns
from .decisions import DecisionRows
from .faults import BadFile, BadRow, Unsettled, quoted
from .fields import bare
from .layouts import apply_layout
from .notes import Notes
from .plans import Plan
from .rows import InputError, Problem, Purpose, Question, ReadOptions
from .tables import Record, Table
from .tasks import MAX_RUNS, TaskRows

_RUN_COLUMNS = {
    "run": ("run", "runname", "model", "modelname", "modelid", "system", "candidate"),
    "sample": ("sample", "sampleindex", "sampleidx", "epoch", "trial", "repetition", "attempt"),
}
_ROWS_BETWEEN_LOOKS = 1000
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
    _looked_for_runs: bool = False

    def run(self, load: Callable[[Table], None]) -> None:
        """Raises InputError for a file that no option can mend."""
        try:
            load(self.table)
            apply_layout(self.table, self.purpose)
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
    def groups(self) -> dict[str, str]:
        runs = self.rows.runs if isinstance(self.rows, TaskRows) else {}
        sizes = Counter(runs.values())
        return {run: group for run, group in runs.items() if sizes[group] > 1}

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
        self._find_runs()
        plan = self._plan()
        if (plan.columns, plan.aspects) != (self.plan.columns, self.plan.aspects) or plan.questions:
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
        return plan_columns(self.table, self.head, self.purpose, self.options)

    def _walk(self) -> None:
        table, plan = self.table, self.plan
        self.problems = []
        self.rows = rows = None if plan.questions else self._collector()
        known = set(table.columns)
        apply = plan.applier(known)
        for count, (row, record) in enumerate(table.records(), 1):
            try:
                if isinstance(record, BadRow):
                    raise record
                if not known.issuperset(record):
                    self._learn_columns(record)
                    known.update(record)
                if rows is None:
                    continue
                rows.add(row, apply(record))
            except BadRow as fault:
                self._bad_row(row, str(fault))
            except RecursionError:
                self._bad_row(row, limits.TOO_DEEP)
            if row > limits.MAX_ROWS:
                raise BadFile(f"it has more rows than the limit of {limits.MAX_ROWS:,}.")
            if rows is not None and rows.spool.size > 2 * limits.MAX_FILE_BYTES:
                limits.check_unpacked(rows.spool.size, rows.spool.size)
            if not count % _ROWS_BETWEEN_LOOKS and self._find_runs():
                return  # it must be walked again in any case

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

    def _find_runs(self) -> bool:
        """Tasks that repeat, beside a column that names a model or a sample, are several runs."""
        rows, table = self.rows, self.table
        if not isinstance(rows, TaskRows) or self._looked_for_runs:
            return False
        walked = max(1, len(rows.spool) + len(self.problems))
        if rows.ids.repeats < _REPEATS_OF_SEVERAL_RUNS * walked:
            return False
        self._looked_for_runs, before = True, len(table.mapping)
        free = {bare(column): column for column in table.columns if column not in self.plan.taken}
        for name, names in _RUN_COLUMNS.items():
            if self.options.logs and name == "run" and not self.plan.one("task_id"):
                continue  # users repeat one another, whichever model serves them
            likely = (free[n] for n in names if n in free and name not in self.plan.columns)
            if column := next((c for c in likely if self._tells_runs(c, name)), None):
                table.mapping[name] = column
                table.notes.add(f"Tasks repeat, so each value of {quoted(column)} is one {name}")
        return len(table.mapping) > before

    def _tells_runs(self, column: str, name: str) -> bool:
        """Two models are enough. A `sample` with a value for every row is a row's name."""
        values = set()
        for _, record in self.table.records():
            if isinstance(record, dict) and isinstance(record.get(column), str | int | float):
                values.add(record[column])
                if len(values) > (1 if name == "run" else MAX_RUNS):
                    return name == "run"
        return len(values) > 1

    def printable(self, value: object) -> str:
        """Any cell or column name, fit for a page."""
        try:
            return Cells(Notes()).text(value)
        except (BadRow, RecursionError):
            return "…"
