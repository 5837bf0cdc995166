from argparse import ArgumentParser
from collections import Counter
from typing import Any

from capbench_site.running import commands
from datasets.lint import Severity
from datasets.lint.checks import CHECKS
from datasets.lint.mending import draft_mends
from datasets.lint.reports import findings_of
from datasets.tasks.selectors import find_dataset


class Command(commands.Command):
    help = "Check a dataset for faulty tasks, and say how to mend each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument(
            "--check", action="append", choices=list(CHECKS), metavar="NAME", help="only this one"
        )
        parser.add_argument("--mend", action="store_true", help="draft the mechanical mends")
        parser.add_argument(
            "--fail-on",
            choices=[severity.value for severity in Severity],
            help="exit with 1 if a finding is this grave, or graver",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        stored = findings_of(dataset, self.progress)
        if options["check"]:
            stored = stored.filter(check_name__in=options["check"])
        findings = [
            {
                "task_id": found.task.task_id,
                "check": found.check_name,
                "severity": found.severity,
                "message": found.message,
                "mend": found.mend,
                "other": found.other or None,
                "change": {"kind": found.kind, "value": found.value} if found.kind else None,
            }
            for found in stored.select_related("task").iterator()
        ]
        if least := options["fail_on"]:
            grave = list(Severity)[: list(Severity).index(least) + 1]
            self.status = int(any(found["severity"] in grave for found in findings))
        drafted = draft_mends(dataset=dataset, findings=stored, by=None) if options["mend"] else 0
        return {
            "dataset": dataset.name,
            "version": dataset.version,
            "counts": Counter(found["check"] for found in findings),
            "drafted": drafted,
            "findings": findings,
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        lines = []
        for name, count in outcome["counts"].items():
            check = CHECKS[name]
            lines += [f"{check.severity}: {name} ({count:,})", f"  To mend: {check.mend}"]
            found = (finding for finding in outcome["findings"] if finding["check"] == name)
            lines += [*(f"  {finding['task_id']}: {finding['message']}" for finding in found), ""]
        lines.append(f"Findings in version {outcome['version']}: {len(outcome['findings']):,}.")
        if outcome["drafted"]:
            lines.append(f"Mends put into the draft: {outcome['drafted']:,}.")
        return "\n".join(lines)
