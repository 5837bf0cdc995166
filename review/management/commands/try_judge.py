from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from capbench_site.running import commands
from datasets.tasks.models import Dataset
from datasets.tasks.selectors import find_dataset
from evaluation.llm.arguments import add_asking_arguments, asking_of, exit_status
from review.reviewing.judge.cases import Judging
from review.reviewing.judge.judging import judge_of, judge_results
from review.reviewing.judge.prompts import find_prompt
from review.reviewing.judge.trials import SIZE, plan_trial, side_by_side


class Command(commands.Command):
    help = "Try a model or a prompt on results that people have decided. It makes no decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_asking_arguments(parser, f"results (default: {SIZE})")
        parser.add_argument("--prompt", type=int, metavar="N", help="its version (default: in use)")
        parser.add_argument("--dataset", help="only this dataset's results")
        group = parser.add_argument_group(
            "the judge to put beside it; what is left out is the same"
        )
        group.add_argument("--against-model", metavar="MODEL")
        group.add_argument("--against-prompt", type=int, metavar="N")
        group.add_argument("--against-endpoint", metavar="NAME")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"]) if options["dataset"] else None
        judgings = _judgings(options, dataset)
        plans = plan_trial(judgings, dataset)
        for planned in plans:
            self.progress.warn(str(planned.estimate))
        estimates = {"estimates": [planned.estimate.as_json() for planned in plans]}
        if options["dry_run"]:
            return estimates
        for judging, planned in zip(judgings, plans, strict=True):
            outcome = judge_results(judging, planned.result_pks, by=None, progress=self.progress)
            self.status |= exit_status(outcome, self.progress)
        return (
            side_by_side([judge_of(judging) for judging in judgings], dataset).as_json() | estimates
        )

    def describe(self, outcome: dict[str, Any]) -> str:
        lines = [_line(side, outcome["results"]) for side in outcome.get("judges", ())]
        if outcome.get("p_value") is not None:
            lines.append(f"McNemar's test of the difference: p = {outcome['p_value']:.3f}.")
        return "\n".join(lines) or "Nothing was asked."


def _judgings(options: dict[str, Any], dataset: Dataset | None) -> list[Judging]:
    new = Judging.of(asking_of(options), dataset, options["prompt"], trial=True)
    asking, number = new.asking, options["against_prompt"]
    other = replace(
        asking,
        model=options["against_model"] or asking.model,
        endpoint=options["against_endpoint"] or asking.endpoint,
    )
    old = replace(new, asking=other, prompt=new.prompt if number is None else find_prompt(number))
    return [new] if (other.model, old.prompt) == (asking.model, new.prompt) else [new, old]


def _line(side: dict[str, Any], results: int) -> str:
    line = f"{side['judge']} ruled correct or incorrect on {side['compared']:,} of {results:,}"
    if not side["compared"]:
        return f"{line}."
    kappa = "undefined" if side["kappa"] is None else f"{side['kappa']:.2f}"
    rates = "{agreement:.1%} ({low:.1%} to {high:.1%})".format(**side)
    return f"{line}, and agrees with people on {rates}; kappa {kappa}."
