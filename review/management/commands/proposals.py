from argparse import ArgumentParser
from typing import Any

from capbench_site.core.bulk import batches
from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from review.curation.proposals import describing
from review.curation.proposals.effects import Effect, effects_of
from review.curation.proposals.models import STATES, Evidence, Proposal
from review.curation.proposals.selectors import Choice, all_proposals
from review.curation.suspects import gathering


class Command(commands.Command):
    help = "List a dataset's proposals with their effects, or gather more from lint and suspects."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("--state", choices=list(STATES), default="open")
        parser.add_argument("--kind", choices=Proposal.Kind.values, default="")
        parser.add_argument("--source", choices=Evidence.Source.values, default="")
        parser.add_argument("--gather", action="append", choices=["lint", "suspects"], default=[])
        parser.add_argument("--top", type=int, default=gathering.TOP, help="suspects to gather")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset, new = find_dataset(options["dataset"]), 0
        if options["top"] < 1:
            raise UserError("--top must be 1 or more.")
        if "lint" in options["gather"]:
            new += gathering.from_lint(dataset=dataset, by=None, progress=self.progress)
        if "suspects" in options["gather"]:
            new += gathering.from_suspects(
                dataset=dataset, top=options["top"], by=None, progress=self.progress
            )
        choice = Choice(options["state"], dataset.pk, options["kind"], options["source"])
        listed, self.lines = [], []
        for some in batches(choice.narrow(all_proposals()), 200):
            effects = effects_of(some) if choice.state in ("open", "drafted") else {}
            listed += [describing.as_json(p, effects.get(p.pk)) for p in some]
            self.lines += [_line(p, effects.get(p.pk)) for p in some]
        return {"dataset": dataset.name, "gathered": new, "proposals": listed}

    def describe(self, outcome: dict[str, Any]) -> str:
        return "\n".join(self.lines) or "No such proposals."


def _line(proposal: Proposal, effect: Effect | None) -> str:
    what = f"{describing.title(proposal)}: {describing.gist(proposal)}"
    notes = []
    if effect and proposal.task:
        notes = [f"Flips {len(effect.flips)} of {len(effect.lines)} results.", effect.obstacle]
        notes += [f"Takes {len(effect.settled)} off the review queue."] * bool(effect.settled)
        notes += [f"Contradicts people in {line.run.name}." for line in effect.contradictions]
        notes += effect.warnings
    first = f"{proposal.pk:>5}  {proposal.task or '(new)'}  {what}"
    return "\n       ".join([first, *filter(None, notes)])
