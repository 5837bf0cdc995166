from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from datasets.versions.diffs import VersionDiff
from datasets.versions.draft_diff import DraftDiff


class Command(commands.Command):
    help = "Show what differs between two versions of a dataset. With none named, show its draft."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("one", nargs="?", type=int, metavar="FROM")
        parser.add_argument("other", nargs="?", type=int, metavar="TO", help="default: the last")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        one, other = options["one"], options["other"]
        if one is None:
            one, other = dataset.version, "draft"
            self.diffs = [drafted.diff for drafted in DraftDiff(dataset)]
        else:
            other = dataset.version if other is None else other
            self.diffs = list(VersionDiff(dataset, one, other))
        tasks = [diff.as_json() for diff in self.diffs]
        return {"dataset": dataset.name, "from": one, "to": other, "tasks": tasks}

    def describe(self, outcome: dict[str, Any]) -> str:
        lines = []
        for diff in self.diffs:
            lines.append(f"{diff.task.task_id} ({diff.status}): {diff.task.input_text[:80]!r}")
            for field in diff.fields:
                lines += [f"  - {field.label}: {text}" for text in field.removed]
                lines += [f"  + {field.label}: {text}" for text in field.added]
        return "\n".join(lines) or "No difference."
