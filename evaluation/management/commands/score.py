from pathlib import Path
from typing import Any

import django
from django.core.management.base import CommandParser

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.reading import add_read_arguments, read_options
from evaluation.gates import Floor, add_floor_arguments, floor_of
from evaluation.own_metrics import add_function_argument, functions_of
from evaluation.score_file import score_file
from evaluation.scores.arguments import add_scoring_arguments, scoring_settings
from evaluation.scoring import PROFILES, ScoringConfig, ScoringError

RATES = ("pass_rate", "mean_score")


class Command(commands.Command):
    help = "Score a file of answers with no database, and write result rows in the same order."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="questions, references and responses")
        parser.add_argument(
            "--out", type=Path, required=True, help=".jsonl, .json, .csv, .xlsx or .parquet"
        )
        parser.add_argument(
            "--processes", type=int, help="default: one for each core, where no encoder is needed"
        )
        add_scoring_arguments(parser)
        add_function_argument(parser)
        add_read_arguments(parser, answers=True)
        add_floor_arguments(parser, None, "pass_rate; or mean_score, or a metric's name")

    def run(self, **options: Any) -> dict[str, Any]:
        floor = floor_of(options)
        if options["processes"] is not None and not 1 <= options["processes"] <= 60:
            raise UserError("--processes must be from 1 to 60.")
        try:
            config = ScoringConfig.from_env(**scoring_settings(options))
        except ScoringError as error:
            raise UserError(str(error)) from error
        functions = functions_of(options)
        figures = (*RATES, "groundedness", *config.metric_columns, *functions)
        if floor and floor.figure not in (None, *figures):
            raise UserError(f"Unknown figure {floor.figure!r}. Choose from: {', '.join(figures)}.")
        if config.llm_model or PROFILES[config.profile].needs_llm:
            _set_up_endpoints(config)
        outcome = score_file(
            source=options["file"].expanduser(),
            out=options["out"].expanduser(),
            config=config,
            options=read_options(options),
            processes=options["processes"],
            functions=functions,
            progress=self.progress,
        )
        if floor:
            outcome["gate"] = _tested(floor, outcome)
            self.status = outcome["gate"]["status"]
        return outcome

    def describe(self, outcome: dict[str, Any]) -> str:
        lines = [f"Wrote {outcome['results']:,} results to {outcome['out']}."]
        if outcome["pass_rate"] is not None:
            lines.append(
                f"Pass rate {outcome['pass_rate']:.1%}, mean score {outcome['mean_score']:.3f}. "
                f"{outcome['flagged']:,} flagged, {outcome['doubtful']:,} of them doubtful."
            )
        if outcome["unscored"]:
            lines.append(f"{outcome['unscored']:,} unscored, and left out of the rates.")
        if outcome["undecided"]:
            lines.append(f"{outcome['undecided']:,} with no reference, so with no verdict.")
        lines += [f"Mean {name} {mean:.3f}." for name, mean in outcome["metrics"].items()]
        if outcome["uncalibrated"]:
            lines.append(
                f"{outcome['uncalibrated']:,} with a paragraph as reference. There p_correct is "
                "uncalibrated, and the pass rate can be far off: check it with an audit."
            )
        if "gate" in outcome:
            lines.append(outcome["gate"]["reason"])
        return "\n".join(lines)


def _tested(floor: Floor, outcome: dict[str, Any]) -> dict[str, Any]:
    figure = floor.figure or "pass_rate"
    value = outcome[figure] if figure in RATES else outcome["metrics"].get(figure)
    return floor.judge(figure, value, outcome["unscored"], outcome["results"])


def _set_up_endpoints(config: ScoringConfig) -> None:
    """This command skips Django's start-up, which endpoints need. Only named ones are stored."""
    django.setup()
    if config.llm_endpoint:
        from capbench_site.running.database import prepare_database

        prepare_database()
