import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from review.ledger.scorecards.aspects import KINDS
from review.ledger.scorecards.cards import card_of, set_scorecard
from review.ledger.scorecards.starters import STARTERS

LARGEST = 200_000  # bytes


class Command(commands.Command):
    help = "Print a dataset's own questions about an answer, or set them as a new version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        group = parser.add_mutually_exclusive_group()
        group.add_argument("--set", type=Path, metavar="FILE", help="a JSON list of aspects")
        group.add_argument("--add", choices=list(STARTERS), action="append", help="a ready aspect")
        group.add_argument("--at", type=int, metavar="VERSION", help="print an older version")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        card = card_of(dataset.pk, options["at"])
        if path := options["set"]:
            try:
                card = set_scorecard(dataset=dataset, aspects=_aspects_in(path), by=None)
            except UserError as error:
                raise UserError(f"{path.name}: {error}") from None
        elif options["add"]:
            new = [STARTERS[name].to_json() for name in options["add"]]
            card = set_scorecard(dataset=dataset, aspects=card.to_json() + new, by=None)
        return {"dataset": dataset.name, "version": card.version, "aspects": card.to_json()}

    def describe(self, outcome: dict[str, Any]) -> str:
        version = f"version {outcome['version']}" if outcome["version"] else "the default"
        lines = [f"The scorecard of {outcome['dataset']}: {version}."]
        for aspect in outcome["aspects"]:
            notes = [KINDS[aspect["kind"]], ", ".join(map(str, aspect.get("values", ())))]
            notes += ["required"] * ("required" in aspect) + ["if incorrect"] * ("when" in aspect)
            lines.append(
                f"{aspect['name']}: {aspect['question']} ({'; '.join(filter(None, notes))})"
            )
        return "\n".join(lines)


def _aspects_in(path: Path) -> Any:
    """A list, or what `--json` printed."""
    if path.stat().st_size > LARGEST:
        raise UserError("It is too large to be a scorecard.")
    try:
        given = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise UserError(f"It is not JSON in Unicode ({error}).") from None
    return given["aspects"] if isinstance(given, dict) and "aspects" in given else given
