from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from evaluation.scoring import ScoringError


class Command(commands.Command):
    help = "Rebuild the weights behind p_correct from people's labels, and check them."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="holds evouna/ and long-answers/")
        parser.add_argument("--out", type=Path, help="default: the weights that CapBench ships")

    def run(self, **options: Any) -> dict[str, Any]:
        from evaluation.scoring.calibration.model import WEIGHTS_FILE
        from evaluation.scoring.calibration.training import rebuild

        out = options["out"] or WEIGHTS_FILE
        try:
            return {"out": str(out), **rebuild(options["folder"], out)}
        except ScoringError as error:
            raise UserError(str(error)) from error
