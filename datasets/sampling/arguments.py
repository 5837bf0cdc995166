"""The options of every command that draws a plan."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from datasets.sampling.plans import STRATEGIES, Sampling


def add_sampling_arguments(parser: ArgumentParser, *, size_required: bool = False) -> None:
    group = parser.add_argument_group("sampling")
    group.add_argument(
        "--size", type=int, metavar="N", required=size_required, help="tasks to draw"
    )
    group.add_argument("--seed", type=int, metavar="S", default=0, help="default: 0")
    group.add_argument("--strategy", choices=STRATEGIES, default="auto")
    group.add_argument("--dataset-version", type=int, metavar="N", help="default: the last")


def sampling_from(options: Mapping[str, Any]) -> Sampling:
    return Sampling(*(options[name] for name in ("size", "seed", "strategy", "dataset_version")))
