"""The scoring options that commands share. No Django here: `score` takes them too."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from evaluation.scoring import METRICS, PROFILES
from evaluation.scoring.config import BACK_ENDS

_EXTRA = [name for name, metric in METRICS.items() if not metric.main]
SETTINGS = (
    *("profile", "threshold", "similarity", "min_recall", "meaning", "tolerance"),
    *("llm_model", "llm_endpoint", "statement_f1_weight"),
)


def add_scoring_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument("--profile", choices=list(PROFILES))
    group.add_argument("--threshold", type=float, help="the pass mark, from 0 to 1")
    group.add_argument("--similarity", choices=BACK_ENDS, help="`lexical` needs no model")
    group.add_argument("--encoder", help="the embedding model's name or folder")
    group.add_argument("--meaning", metavar="off|MODEL", help="the entailment model")
    group.add_argument("--tolerance", type=float, help="for figures: 0.01 allows 1%%, 0 is exact")
    group.add_argument("--min-recall", type=float, help="the least word recall that passes")
    group.add_argument("--metric", action="append", help=f"an extra metric: {', '.join(_EXTRA)}")
    group.add_argument("--metric-column", action="append", help="a numeric column, as a metric")
    group.add_argument("--llm-model", help="the model that marks statements (answer_correctness)")
    group.add_argument("--llm-endpoint", help="its endpoint's name (default: OPENAI_BASE_URL)")
    group.add_argument("--statement-f1-weight", type=float, help="similarity takes the rest")


def scoring_settings(options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **{name: options[name] for name in SETTINGS},
        "model": options["encoder"],
        "extra_metrics": options["metric"],
        "metric_columns": options["metric_column"],
    }
