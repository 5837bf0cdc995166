from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.running import commands
from datasets.writing import whole_file
from evaluation.runs.selectors import find_run
from review.custody.bundles.exporting import bundle_of, record_export


class Command(commands.Command):
    help = "Write one file for CI: a baseline run, its tasks, its scoring and reusable decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN", help="the baseline")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")

    def run(self, **options: Any) -> dict[str, Any]:
        run, out = find_run(options["run"]), options["out"]
        assert run.scoring
        content = bundle_of(run, self.progress)
        with whole_file(out) as file:
            file.writelines(content)
        record_export(run=run, by=None)
        version = run.scoring.version
        return {
            "baseline": run.name,
            "dataset": run.dataset.name,
            "version": version.number,
            "fingerprint": version.fingerprint,
            "tasks": version.task_count,
            "out": str(out),
            "bytes": out.stat().st_size,
        }
