from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from evaluation.runs.models import Run
from review.curation.suspects.ranking import ranking_of

SHOWN = 30


class Command(commands.Command):
    help = "List the tasks that may be faulty, the likeliest first, each with its reason."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--all", action="store_true", help=f"print more than {SHOWN}")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset, self.all = find_dataset(options["dataset"]), options["all"]
        runs = Run.ready.filter(dataset=dataset).count()
        if runs < 2:
            self.progress.warn("With fewer than two runs, only lint and decisions can tell.")
        tasks = ranking_of(dataset, self.progress).suspects
        for task in tasks:
            del task["task_pk"]
        return {"dataset": dataset.name, "version": dataset.version, "runs": runs, "tasks": tasks}

    def describe(self, outcome: dict[str, Any]) -> str:
        tasks = outcome["tasks"] if self.all else outcome["tasks"][:SHOWN]
        lines = [f"{task['chance']:>4.0%}  {task['task_id']}  {task['reason']}" for task in tasks]
        if more := len(outcome["tasks"]) - len(tasks):
            lines.append(f"And {more:,} more; --all prints them.")
        return "\n".join(lines) or "No task is suspect."
