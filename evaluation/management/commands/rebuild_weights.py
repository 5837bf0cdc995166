from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from capbench_site.config.home import cache_dir
from capbench_site.core.errors import UserError
from capbench_site.running import commands
from evaluation.scoring import ScoringError
from evaluation.scoring.entailment import model_name


class Command(commands.Command):
    help = "Rebuild the weights behind p_correct from people's labels, and check them."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "folder", type=Path, help="holds evouna/, long-answers/, judged/, mt-rag/"
        )
        parser.add_argument("--out", type=Path, help="default: the weights that CapBench ships")
        parser.add_argument("--meaning", default="on", help="the entailment model, or `off`")

    def run(self, **options: Any) -> dict[str, Any]:
        from evaluation.scoring.calibration.model import WEIGHTS_FILE
        from evaluation.scoring.calibration.training import rebuild

        out = options["out"] or WEIGHTS_FILE
        try:
            model = model_name(options["meaning"], by_default=True)
            report = rebuild(options["folder"], out, model=model, cache_dir=cache_dir())
            return {"out": str(out), **report}
        except ScoringError as error:
            raise UserError(str(error)) from error
