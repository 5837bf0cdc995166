"""The options of commands that ask a model about results, tasks or documents."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from capbench_site.core.progress import Progress
from evaluation.llm.questions import Asking
from evaluation.llm.spending import Spending


def add_asking_arguments(parser: ArgumentParser, cases: str) -> None:
    parser.add_argument("--model", required=True)
    parser.add_argument("--endpoint", help="a named endpoint (default: OPENAI_BASE_URL)")
    parser.add_argument("--limit", type=int, metavar="N", help=f"at most this many {cases}")
    parser.add_argument("--token-limit", type=int, metavar="N", help="stop at about this many")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="of one reply (default: 4096)")
    parser.add_argument("--concurrency", type=int, metavar="N", help="calls at a time (default: 8)")
    parser.add_argument("--price-in", type=float, help="of a million prompt tokens")
    parser.add_argument("--price-out", type=float, help="of a million reply tokens")
    parser.add_argument(
        "--retry-failures", action="store_true", help="ask again where a reply was unreadable"
    )
    parser.add_argument("--dry-run", action="store_true", help="show the cost, and ask nothing")


def asking_of(options: Mapping[str, Any]) -> Asking:
    names = (field.name for field in fields(Asking))
    return Asking(**{name: options[name] for name in names if options.get(name) is not None})


def exit_status(spending: Spending, progress: Progress) -> int:
    """1 where every call failed, so that a script does not take that for work done."""
    if spending.first_error:
        head = "Error: every call failed. The first" if spending.all_failed else "The first failure"
        progress.warn(f"{head}: {spending.first_error}")
    return int(spending.all_failed)
