"""The scoring options that commands share. No Django here: `score` takes them too."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from evaluation.scoring import PROFILES
from evaluation.scoring.config import BACK_ENDS

SETTINGS = (
    *("profile", "threshold", "similarity", "min_recall"),
    *("llm_model", "llm_endpoint", "statement_f1_weight"),
)


def add_scoring_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument("--profile", choices=list(PROFILES))
    group.add_argument("--threshold", type=float, help="the pass mark, from 0 to 1")
    group.add_argument("--similarity", choices=BACK_ENDS, help="`lexical` needs no model")
    group.add_argument("--encoder", help="the embedding model's name or folder")
    group.add_argument("--min-recall", type=float, help="the least word recall that passes")
    group.add_argument("--metric", action="append", help="an extra metric: bertscore, fmeval")
    group.add_argument("--llm-model", help="the model that marks statements (answer_correctness)")
    group.add_argument("--llm-endpoint", help="its endpoint's name (default: OPENAI_BASE_URL)")
    group.add_argument("--statement-f1-weight", type=float, help="similarity takes the rest")


def scoring_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **{name: options[name] for name in SETTINGS},
        "model": options["encoder"],
        "extra_metrics": options["metric"],
    }
