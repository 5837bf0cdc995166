from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site import commands
from datasets.reading import Purpose, add_read_arguments, read_options
from datasets.tasks.files import read_files, report_skipped
from datasets.tasks.importing import import_tasks


class Command(commands.Command):
    help = "Make or extend a dataset from files of tasks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--dataset", required=True, metavar="NAME")
        add_read_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        how = read_options(options)
        done = import_tasks(
            readings=read_files(options["files"], Purpose.TASKS, how, self.progress),
            name=options["dataset"],
            skip_bad_rows=how.skip_bad_rows,
            by=None,
            progress=self.progress,
        )
        report_skipped(done.skipped, self.progress)
        if done.drafted:
            self.progress.warn(
                f"{done.drafted} rows differ from tasks that {done.dataset.name} already has. "
                "They wait in its draft until a curator publishes it."
            )
        return {
            "dataset": done.dataset.name,
            "tasks": done.version.task_count,
            "version": done.version.number,
            "fingerprint": done.version.fingerprint,
            "added": done.added,
            "drafted": done.drafted,
            "skipped": len(done.skipped),
        }
