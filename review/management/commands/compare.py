from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.writing import whole_file, write_rows
from evaluation.gates import NO_TEST, add_tolerances, check_rates
from evaluation.runs.selectors import find_run
from review.ledger.slices.preparing import prepare
from review.ledger.verdicts.moments import one_moment_of
from review.reporting.comparing import wording
from review.reporting.comparing.choosing import column_of, sliced_run
from review.reporting.comparing.exporting import COLUMNS, changed_rows
from review.reporting.comparing.gate import Gate
from review.reporting.comparing.leaderboard import leaderboard
from review.reporting.comparing.lineup import Lineup, line_up
from review.reporting.comparing.memo import memo
from review.reporting.comparing.metrics import FOR_A_COMMAND
from review.reporting.comparing.pairing import changes, comparison
from review.reporting.notices.sending import tell_of_gate

OF_THE_GATE = {
    "figure": "figure",
    "margin": "margin",
    "beyond_noise": "beyond_noise",
    "max_unscored": "most_unscored",
}


class Command(commands.Command):
    help = "Compare one or more candidates with a baseline, on the tasks that they share."
    every_slice = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("baseline", metavar="BASELINE")
        parser.add_argument("candidates", nargs="+", metavar="CANDIDATE")
        parser.add_argument("--out", type=Path, metavar="FILE.md", help="also write a memo")
        parser.add_argument(
            "--changes", type=Path, metavar="FILE", help="also write the tasks that differ, as rows"
        )
        parser.add_argument("--by", metavar="COLUMN", help="slice by this column")
        parser.add_argument("--value", help="with --by: compare only the tasks of this slice")
        group = parser.add_argument_group("in CI")
        add = group.add_argument
        add(
            "--fail-on-regression",
            action="store_true",
            help="exit with 1 if a candidate is worse by more than the margin, "
            "or with 3 if too many results are unscored",
        )
        add(
            "--figure",
            metavar="NAME",
            help="audited (the default where the runs share a finished audit), adjudicated_rate "
            "(the default otherwise), pass_rate, or a metric's or an aspect's name",
        )
        add(
            "--beyond-noise",
            action="store_const",
            const=True,
            help="fail only if the whole 95%% interval lies below the margin",
        )
        add_tolerances(group)

    def run(self, **options: Any) -> dict[str, Any]:
        gate = _gate(options)
        runs = [find_run(name) for name in (options["baseline"], *options["candidates"])]
        if column := options["by"]:
            prepare(sliced_run(runs, column), column, self.progress)
        elif options["value"]:
            raise UserError("--value names a slice of a column. Add --by COLUMN.")
        self.every_slice = bool(column)
        with one_moment_of(runs, self.progress):
            lineup = line_up(runs).sliced(column_of(runs, column), options["value"])
            found = self._compare(lineup, gate, options)
        for each, candidate in zip((found, *found["others"]), runs[1:], strict=True):
            tell_of_gate(each["gate"], runs[0], candidate)
        return found

    def _compare(
        self, lineup: Lineup, gate: Gate | None, options: dict[str, Any]
    ) -> dict[str, Any]:
        found = [_compared(lineup, index, gate) for index in range(1, len(lineup.runs))]
        if out := options["out"]:
            with whole_file(out) as file:
                file.write(memo(lineup, found).encode())
        if out := options["changes"]:
            rows = (row for n in range(1, len(lineup.runs)) for row in changed_rows(lineup, n))
            write_rows(out, rows, columns=COLUMNS)
        self.status = max(each["gate"]["status"] for each in found) if gate else 0
        return {**found[0], "others": found[1:], "leaderboard": leaderboard(lineup)}

    def describe(self, outcome: dict[str, Any]) -> str:
        blocks = [
            wording.describe(each, every_slice=self.every_slice)
            + ([each["gate"]["reason"]] if each["gate"] else [])
            for each in (outcome, *outcome["others"])
        ]
        if outcome["others"]:
            blocks.append(wording.ranking(outcome["leaderboard"]))
        return "\n\n".join("\n".join(lines) for lines in blocks)


def _gate(options: dict[str, Any]) -> Gate | None:
    given = {
        field: options[name] for name, field in OF_THE_GATE.items() if options[name] is not None
    }
    if options["fail_on_regression"]:
        check_rates(options["figure"], margin=options["margin"])
        return Gate(**given)
    if given:  # ignoring it would let a pipeline pass that was meant to be tested
        raise UserError(NO_TEST.format("--fail-on-regression"))
    return None


def _compared(lineup: Lineup, candidate: int, gate: Gate | None) -> dict[str, Any]:
    of_a_mean = gate and gate.figure and gate.figure not in wording.FIGURES
    found = comparison(lineup, candidate, most=None if of_a_mean else FOR_A_COMMAND)
    regressions, fixes = changes(lineup, candidate)
    return {
        **found,
        "regressed_task_ids": lineup.task_ids(regressions),
        "fixed_task_ids": lineup.task_ids(fixes),
        "gate": gate.judge(found) if gate else None,
    }
