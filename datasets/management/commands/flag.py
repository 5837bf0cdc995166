from argparse import ArgumentParser
from typing import Any

from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.search.finding import Query
from datasets.search.flagging import flag_matching
from datasets.tasks.models import Dataset, Task
from datasets.tasks.selectors import find_dataset, tasks_in
from datasets.tasks.state import CONFIDENCES, QualityFlag
from datasets.versions.flagging import Mark, flag_tasks


class Command(commands.Command):
    help = "Draft a quality flag for the named tasks, or for all that match. `publish` applies it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("flag", choices=[flag.value for flag in QualityFlag])
        parser.add_argument("task_ids", nargs="*", metavar="TASK_ID")
        parser.add_argument("--reason", required=True)
        parser.add_argument("--level", choices=CONFIDENCES, help="for source_answer_confidence")
        parser.add_argument("--clear", action="store_true", help="take the flag off")
        matching = parser.add_argument_group("in place of ids, all tasks that match")
        matching.add_argument("--search", dest="q", metavar="WORDS")
        for facet in ("source", "category", "subcategory"):
            matching.add_argument(f"--{facet}")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset, query = find_dataset(options["dataset"]), Query.of({**options, "flag": ""})
        mark = Mark(options["flag"], options["reason"], options["level"] or True, options["clear"])
        if bool(query) == bool(options["task_ids"]):
            raise UserError(
                "Give either task ids, or --search, --source, --category, --subcategory."
            )
        common: dict[str, Any] = {"dataset": dataset, "mark": mark, "by": None}
        if query:
            count = flag_matching(query=query, progress=self.progress, **common)
        else:
            count = flag_tasks(tasks=_named(dataset, options["task_ids"]), **common)
        return {"dataset": dataset.name, "drafted": count}


def _named(dataset: Dataset, task_ids: list[str]) -> list[Task]:
    wanted = dict.fromkeys(task_ids)
    tasks = (task for ids in batches(wanted) for task in tasks_in(dataset).filter(task_id__in=ids))
    found = {task.task_id: task for task in tasks}
    if unknown := [task_id for task_id in wanted if task_id not in found]:
        raise UserError(f"{dataset.name} has no task {', '.join(map(repr, unknown[:10]))}.")
    return [found[task_id] for task_id in wanted]
