"""The scoring options of commands that score a stored run."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from evaluation.runs.selectors import find_run
from evaluation.scores.arguments import add_scoring_arguments, scoring_settings
from evaluation.scores.scorers import changed_config, new_config
from evaluation.scoring import ScoringConfig


def add_run_scoring_arguments(parser: ArgumentParser) -> None:
    add_scoring_arguments(parser)
    parser.add_argument("--like", metavar="RUN", help="start from that run's scoring configuration")


def config_from(options: Mapping[str, Any], base: ScoringConfig | None = None) -> ScoringConfig:
    """The options given, over `--like`'s configuration, else `base`, else the defaults."""
    if options["like"] and (scoring := find_run(options["like"]).scoring):
        base = scoring.configuration
    settings = scoring_settings(options)
    return changed_config(base, **settings) if base else new_config(**settings)
