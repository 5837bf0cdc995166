from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from capbench_site.running import commands
from evaluation.runs.selectors import find_run
from review.reviewing.audits.arguments import rate
from review.reviewing.audits.criteria import Criteria
from review.reviewing.audits.drawing import Cost, Order, cost_of, draw_audit
from review.reviewing.audits.listing import task_ids_of
from review.reviewing.audits.wording import duration


class Command(commands.Command):
    help = "Draw a random sample of tasks for people to judge blind, in one run or several."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("runs", nargs="+", metavar="RUN")
        add("--size", type=int, metavar="N", help="how many tasks to draw")
        add("--width", type=rate, metavar="W", help="or half the interval to plan for, as 0.03")
        add("--seed", type=int, metavar="S")
        add("--least-accuracy", type=rate, metavar="RATE", help="an acceptance criterion")
        add("--most-critical", type=rate, metavar="RATE", help="an acceptance criterion")
        add("--dry-run", action="store_true", help="print the cost, and draw nothing")

    def run(self, **options: Any) -> dict[str, Any]:
        runs = [find_run(name) for name in options["runs"]]
        criteria = Criteria(options["least_accuracy"], options["most_critical"])
        order = Order(options["size"], options["width"], options["seed"], criteria)
        names = list(dict.fromkeys(run.name for run in runs))
        if options["dry_run"]:
            return {"runs": names, **self._checked(cost_of(runs=runs, order=order), order)}
        audit, cost = draw_audit(runs=runs, order=order, by=None)
        if order.size and 0 < audit.size < order.size:
            self.progress.warn(f"Only {audit.size:,} tasks are undecided, so all were drawn.")
        drawn = {"audit": audit.pk, "seed": audit.seed, "task_ids": task_ids_of(audit)}
        return {"runs": names, **self._checked(cost, order), **drawn}

    def _checked(self, cost: Cost, order: Order) -> dict[str, Any]:
        if warning := cost.warning(order.criteria):
            self.progress.warn(warning)
        return asdict(cost)

    def describe(self, outcome: dict[str, Any]) -> str:
        o = outcome
        if not o["size"]:
            return f"People have decided all {o['frame']:,} tasks, so an audit is exact as it is."
        lead = f"Audit {o['audit']} (seed {o['seed']}) drew" if "audit" in o else "It would draw"
        lines = [
            f"{lead} {o['size']:,} of {o['frame']:,} tasks; {o['known']:,} are already decided.",
            f"Expect {o['labels']:,} labels, about {duration(o['hours'])} of review, "
            f"and an interval of about ±{o['expected_width'] * 100:.1f} points.",
        ]
        if o.get("task_ids"):
            lines += ["task_ids, in the order in which to judge them:", *o["task_ids"]]
        return "\n".join(lines)
