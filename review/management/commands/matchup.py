from argparse import ArgumentParser
from typing import Any

from capbench_site.core.wording import counted
from capbench_site.running import commands
from evaluation.runs.selectors import find_run
from review.reviewing.matchups.drawing import draw_matchup, task_ids_of
from review.reviewing.matchups.serving import waiting


class Command(commands.Command):
    help = "Draw a random sample of two runs' answers, for people to compare blind, side by side."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("runs", nargs=2, metavar="RUN")
        add("--size", type=int, required=True, metavar="N", help="how many tasks to draw")
        add("--seed", type=int, metavar="S", help="default: that of the runs' last matchup")

    def run(self, **options: Any) -> dict[str, Any]:
        runs = [find_run(name) for name in options["runs"]]
        matchup = draw_matchup(runs=runs, size=options["size"], seed=options["seed"], by=None)
        if matchup.size < options["size"]:
            self.progress.warn(f"That is all that both answer: {counted(matchup.size, 'task')}.")
        return {
            "matchup": matchup.pk,
            "runs": [run.name for run in runs],
            "seed": matchup.seed,
            "size": matchup.size,
            "frame": matchup.frame,
            "waiting": len(waiting(matchup)),
            "task_ids": task_ids_of(matchup),
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        o = outcome
        return "\n".join(
            [
                f"Matchup {o['matchup']} (seed {o['seed']}) drew {o['size']:,} of "
                f"{counted(o['frame'], 'task')}. Pairs that wait for a reviewer: {o['waiting']:,}.",
                "task_ids, in the order in which to judge them:",
                *o["task_ids"],
            ]
        )
