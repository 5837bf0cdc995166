"""The scoring options of commands that score a stored run."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from evaluation.scoring import PROFILES
from evaluation.scoring.config import BACK_ENDS


def add_scoring_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument("--profile", choices=list(PROFILES))
    group.add_argument("--threshold", type=float, help="the pass mark, from 0 to 1")
    group.add_argument("--similarity", choices=BACK_ENDS, help="`lexical` needs no model")
    group.add_argument("--encoder", help="the embedding model's name or folder")
    group.add_argument("--min-recall", type=float, help="the least word recall that passes")
    group.add_argument("--metric", action="append", help="an extra metric: bertscore, fmeval")


def scoring_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    names = ("profile", "threshold", "similarity", "min_recall")
    return {
        **{name: options[name] for name in names},
        "model": options["encoder"],
        "extra_metrics": options["metric"],
    }
