from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from capbench_site.running import commands
from datasets.writing import write_rows
from evaluation.asking.checkpoints import checkpoint_rows
from evaluation.runs.models import Run


class Command(commands.Command):
    help = "Write a run's answers so far as JSON Lines, for `run_model --replay` or `import_run`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", metavar="RUN")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE.jsonl")

    def run(self, **options: Any) -> dict[str, Any]:
        name, path = options["run"], options["out"]
        run = Run.objects.filter(name=name.strip()).first()
        if run is None:
            raise unknown("run", name, list(Run.objects.values_list("name", flat=True)))
        if path.suffix.lower() != ".jsonl":
            raise UserError("A checkpoint is JSON Lines: end the file's name with .jsonl.")
        rows = write_rows(path, checkpoint_rows(run))
        return {"file": str(path), "rows": rows, "fingerprint": run.fingerprint}
