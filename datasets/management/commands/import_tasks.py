from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from datasets.reading import add_read_arguments, read_options
from datasets.sheets.importing import import_paths
from datasets.tasks.files import report_skipped


class Command(commands.Command):
    help = "Make or extend a dataset from files of tasks. An edited sheet becomes its draft."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--dataset", required=True, metavar="NAME")
        add_read_arguments(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        done = import_paths(
            paths=options["files"],
            name=options["dataset"],
            options=read_options(options),
            by=None,
            progress=self.progress,
        )
        report_skipped(done.skipped, self.progress)
        if done.drafted:
            self.progress.warn(
                f"Changes that wait in the draft of {done.dataset.name}: {done.drafted:,}. "
                "`diff` shows them, and `publish` applies them."
            )
        return {**done.as_json(), "drafted": done.drafted, "skipped": len(done.skipped)}
