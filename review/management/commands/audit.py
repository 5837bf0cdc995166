from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.wording import counted
from capbench_site.running import commands
from evaluation.gates import number
from evaluation.runs.models import Run
from evaluation.runs.selectors import find_run
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.drawing import Cost, Order, cost_of, draw_audit
from review.reviewing.audits.extending import extend_audit, plan_extension
from review.reviewing.audits.listing import task_ids, task_ids_of
from review.reviewing.audits.selectors import newest_audit
from review.reviewing.audits.withdrawing import withdraw_audit
from review.reviewing.audits.wording import duration

OF_A_NEW_AUDIT = ("size", "width", "least_accuracy", "most_critical")


class Command(commands.Command):
    help = "Draw a random sample of tasks for people to judge blind, in one run or several."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("runs", nargs="+", metavar="RUN")
        add("--size", type=int, metavar="N", help="how many tasks to draw")
        add("--width", type=number, metavar="W", help="or half the interval to plan for, as 0.03")
        add("--seed", type=int, metavar="S")
        add("--least-accuracy", type=number, metavar="RATE", help="an acceptance criterion")
        add("--most-critical", type=number, metavar="RATE", help="an acceptance criterion")
        add("--extend", type=int, metavar="N", help="add N tasks to the newest audit")
        add("--withdraw", action="store_true", help="withdraw it, if nobody has begun to judge it")
        add("--dry-run", action="store_true", help="print the cost, and draw nothing")

    def run(self, **options: Any) -> dict[str, Any]:
        runs = list(dict.fromkeys(find_run(name) for name in options["runs"]))
        if options["withdraw"]:
            _refuse(options, "--withdraw", *OF_A_NEW_AUDIT, "seed", "extend", "dry_run")
            withdraw_audit(audit=(audit := newest_audit(*runs)), by=None)
            return {"runs": [run.name for run in runs], "audit": audit.pk, "withdrawn": True}
        if options["extend"] is not None:
            _refuse(options, "--extend", *OF_A_NEW_AUDIT)
            return self._extend(runs, options)
        criteria = Criteria(options["least_accuracy"], options["most_critical"])
        order = Order(options["size"], options["width"], options["seed"], criteria)
        if options["dry_run"]:
            return self._priced(runs, cost_of(runs=runs, order=order), criteria, order.size)
        audit, cost = draw_audit(runs=runs, order=order, by=None)
        drawn = {"audit": audit.pk, "seed": audit.seed, "task_ids": task_ids_of(audit)}
        return self._priced(runs, cost, criteria, order.size) | drawn

    def _extend(self, runs: list[Run], options: dict[str, Any]) -> dict[str, Any]:
        audit = newest_audit(*runs)
        more = plan_extension(audit=audit, size=options["extend"], seed=options["seed"])
        found = self._priced(more.runs, more.cost, audit.criteria, options["extend"])
        if options["dry_run"]:
            return found
        extend_audit(extension=more, by=None)
        drawn = {"audit": audit.pk, "seed": more.seed, "task_ids": task_ids(more.task_pks)}
        return found | drawn | {"drawn_before": audit.drawn}

    def _priced(
        self, runs: list[Run], cost: Cost, criteria: Criteria, asked: int | None
    ) -> dict[str, Any]:
        if asked and cost.size < asked:
            self.progress.warn(f"That is all that can be drawn: {counted(cost.size, 'task')}.")
        if warning := cost.warning(criteria):
            self.progress.warn(warning)
        return {"runs": [run.name for run in runs], **asdict(cost)}

    def describe(self, outcome: dict[str, Any]) -> str:
        o = outcome
        if "withdrawn" in o:
            return f"Audit {o['audit']} is withdrawn. It stays listed in reports."
        lead = f"Audit {o['audit']} (seed {o['seed']}) drew" if "audit" in o else "It would draw"
        more = " more" if "drawn_before" in o else ""
        lines = [
            f"{lead} {o['size']:,}{more} of {o['frame']:,} tasks; {o['known']:,} already decided.",
            f"Expect {counted(o['labels'], 'label')}, about {duration(o['hours'])} of review, "
            f"and an interval of about ±{o['expected_width'] * 100:.1f} points.",
        ]
        if "task_ids" in o:
            lines += ["task_ids, in the order in which to judge them:", *o["task_ids"]]
        return "\n".join(lines)


def _refuse(options: dict[str, Any], flag: str, *others: str) -> None:
    for name in others:
        if options[name] is not None and options[name] is not False:
            raise UserError(f"{flag} does not go with --{name.replace('_', '-')}.")
