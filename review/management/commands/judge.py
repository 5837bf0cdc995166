from argparse import ArgumentParser
from itertools import starmap
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.wording import counted, fixed, percent
from capbench_site.running import commands
from evaluation.llm.arguments import add_asking_arguments, asking_of, exit_status
from evaluation.runs.selectors import find_run
from review.ledger.policies.judges import policy_of
from review.ledger.policies.models import Policy
from review.reviewing.judge.aspects import check_aspects
from review.reviewing.judge.cases import Judging, plan, waiting
from review.reviewing.judge.checks import Check, check_of
from review.reviewing.judge.counts import judge_counts
from review.reviewing.judge.drawing import draw_more
from review.reviewing.judge.judging import Outcome, judge_results
from review.reviewing.judge.kinship import self_judging_warning
from review.reviewing.judge.models import Judge
from review.reviewing.judge.policies import set_policy


class Command(commands.Command):
    help = "Ask an LLM judge about a run's flagged and open results, highest priority first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        add_asking_arguments(parser, "results")
        parser.add_argument("--all", action="store_true", help="unflagged results too")
        parser.add_argument("--prompt", type=int, metavar="N", help="its version (default: in use)")
        group = parser.add_argument_group("the run's policy, which is kept")
        group.add_argument("--policy", choices=Policy.Stand.values, help="when rulings stand")
        group.add_argument("--least-confidence", type=float, help="for `confident` (default: 0.9)")
        group.add_argument("--check-share", type=float, help="sent to people blind (default: 0.1)")
        parser.add_argument("--more-checks", type=int, metavar="N", help="draw N more blind checks")

    def run(self, **options: Any) -> dict[str, Any]:
        run = find_run(options["run"])
        judging = Judging.of(asking_of(options), run.dataset, options["prompt"])
        planned = plan(judging, waiting(judging, run, everything=options["all"]))
        warnings = list(filter(None, [self_judging_warning(run, judging.asking.model)]))
        if judging.scorecard and not options["all"]:
            warnings.append("Only doubtful results are marked. Add --all for the whole run.")
        for line in (*(f"Warning: {warning}" for warning in warnings), str(planned.estimate)):
            self.progress.warn(line)
        self.outcome, self.dry_run = Outcome(), options["dry_run"]
        if not self.dry_run:
            if planned.result_pks:
                judging.asking.check_endpoint()
            marks = {name: options[name] for name in ("least_confidence", "check_share")}
            set_policy(run=run, stand=options["policy"], **marks, by=None)
            self.outcome = judge_results(
                judging, planned.result_pks, by=None, progress=self.progress
            )
        judge = Judge.objects.filter(model=judging.asking.model, prompt=judging.prompt).first()
        if options["more_checks"] is not None and not self.dry_run:
            if judge is None:
                raise UserError(f"{judging.asking.model} has no rulings to check yet.")
            draw_more(run=run, judge=judge, count=options["more_checks"], by=None)
        self.status = exit_status(self.outcome, self.progress)
        return {
            "run": run.name,
            "model": judging.asking.model,
            "prompt": judging.prompt.number,
            "policy": str(policy_of(run).stand),
            **judge_counts(run),
            "checks": (check_of(judge, run.dataset_id) if judge else Check()).as_json(),
            "aspects": check_aspects(judging.own, run.dataset_id),
            "estimate": planned.estimate.as_json(),
            "now": vars(self.outcome),
            "warnings": warnings,
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        return (
            (
                "{now}\nIn all, {run} has {judged:,} judged, {rescued:,} rescued, {overturned:,} "
                "overturned and {failures:,} failed. Its policy is: {policy}."
            ).format(**outcome | {"now": "Nothing was asked." if self.dry_run else self.outcome})
            + _standing(outcome["checks"])
            + "".join(starmap(_aspect, outcome["aspects"].items()))
        )


def _standing(checks: dict[str, Any]) -> str:
    line = "\nBlind checks on this dataset: {compared:,} done, {waiting:,} waiting. ".format(
        **checks
    )
    if checks["verified"]:
        return f"{line}The judge is verified."
    more = checks["to_draw"]
    offer = f" It needs {more} more at least: add --more-checks {more}." if more else ""
    return f"{line}The judge is not verified.{offer}"


def _aspect(name: str, found: dict[str, Any]) -> str:
    if not found["compared"]:
        return f"\n{name}: unchecked, since people have marked none of these answers."
    same = f"{percent(found['agreement'])} of {counted(found['compared'], 'answer')}"
    return f"\n{name}: the same mark as people on {same}; alpha {fixed(found['alpha'])}."
