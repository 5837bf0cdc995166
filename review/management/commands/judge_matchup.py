from argparse import ArgumentParser
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.wording import counted, fixed, percent
from capbench_site.running import commands
from evaluation.llm.arguments import add_asking_arguments, asking_of, exit_status
from evaluation.runs.selectors import find_run
from review.reviewing.judge.judging import Outcome
from review.reviewing.judge.kinship import self_judging_warning
from review.reviewing.judge.pair_figures import PairJudge, judges_of
from review.reviewing.judge.pairs import judge_pairs, plan_pairs
from review.reviewing.matchups.figures import Standing
from review.reviewing.matchups.models import Matchup


class Command(commands.Command):
    help = "Ask an LLM which of two runs' answers is better, in both orders, on their matchup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("baseline", metavar="RUN")
        parser.add_argument("candidate", metavar="RUN", help="the win rate is this one's")
        add_asking_arguments(parser, "pairs")

    def run(self, **options: Any) -> dict[str, Any]:
        runs = [find_run(options[name]) for name in ("baseline", "candidate")]
        matchup = Matchup.objects.filter(first__in=runs, second__in=runs).order_by("pk").last()
        if matchup is None:
            raise UserError("These runs have no matchup yet. Draw one with `matchup RUN RUN`.")
        asking, outcome = asking_of(options), Outcome()
        estimate, pair_pks = plan_pairs(matchup, asking)
        warnings = [text for run in runs if (text := self_judging_warning(run, asking.model))]
        for line in (*(f"Warning: {warning}" for warning in warnings), str(estimate)):
            self.progress.warn(line)
        if not options["dry_run"]:
            outcome = judge_pairs(
                matchup=matchup, asking=asking, pair_pks=pair_pks, by=None, progress=self.progress
            )
        self.status = exit_status(outcome, self.progress)
        standing = Standing(matchup)
        judge = judges_of(standing).get(asking.model) or PairJudge(asking.model, standing, {})
        return {
            **{"baseline": runs[0].name, "candidate": runs[1].name, "matchup": matchup.pk},
            **judge.figures(runs[1].pk),
            **{"estimate": estimate.as_json(), "now": vars(outcome), "warnings": warnings},
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        o = outcome
        if o["win_rate"] is None:
            return f"{o['model']} has judged no pair yet."
        lines = [
            f"By {o['model']}, {o['candidate']} wins {_ranged(o['win_rate'], o)} against "
            f"{o['baseline']}, on {o['judged']:,} of {counted(o['size'], 'pair')}.",
            f"Pairs whose two orders differ: {o['orders_differ']:,}. Failed: {o['failures']:,}.",
        ]
        if not (people := o["people"]):
            return "\n".join([*lines, "No person has ruled on these pairs, so it is unchecked."])
        agreement = f"{_ranged(people['share'], people)} of {counted(people['of'], 'pair')}"
        return "\n".join(
            [*lines, f"It agrees with people on {agreement}; kappa {fixed(people['kappa'])}."]
        )


def _ranged(rate: float, found: dict[str, Any]) -> str:
    return f"{percent(rate)} ({percent(found['low'])} to {percent(found['high'])})"
