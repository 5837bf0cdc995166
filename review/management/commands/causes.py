from argparse import ArgumentParser
from typing import Any

from capbench_site.core.wording import counted, percent
from capbench_site.running import commands
from evaluation.runs.selectors import find_run
from review.ledger.verdicts.moments import one_moment_of
from review.reporting.causes.grouping import grouping_of
from review.reporting.causes.selectors import Causes, groups_in
from review.reporting.causes.showing import label_of


class Command(commands.Command):
    help = "Say why a run fails: reviewers' reasons and marks, and its failed questions in groups."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")

    def run(self, **options: Any) -> dict[str, Any]:
        run = find_run(options["run"])
        with one_moment_of([run], self.progress):
            causes = Causes(run).counted()
        groups = groups_in(grouping_of(run, self.progress))
        return {"run": run.name, "causes": causes, "groups": groups}

    def describe(self, outcome: dict[str, Any]) -> str:
        lines = []
        for one in outcome["causes"]:
            line = f"{label_of(one['aspect'], one['value'])}: {counted(one['results'], 'result')}"
            if share := one["share_of_errors"]:
                ends = [percent(share[end], 0) for end in ("estimate", "low", "high")]
                line += "; {} of all errors ({} to {})".format(*ends)
            lines.append(line)
        for one in outcome["groups"][:20]:
            size = one["failed"] + one["passed"]
            lines.append(f"“{one['name']}”: {one['failed']:,} of {size:,} such questions failed")
        return "\n".join(lines) or "Reviewers gave no reasons, and no three failures are alike."
