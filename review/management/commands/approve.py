from argparse import ArgumentParser
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from datasets.versions.drafts import draft_of
from datasets.versions.publishing import publish
from review.curation.proposals.bulk import Approval, approve_safe
from review.curation.proposals.models import Evidence, Proposal
from review.curation.proposals.selectors import Choice, all_proposals, find_proposals
from review.curation.proposals.settling import approve


class Command(commands.Command):
    help = "Approve proposals into a dataset's draft, and publish it if asked."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("ids", nargs="*", type=int, metavar="ID", help="from `proposals`")
        parser.add_argument("--all", action="store_true", help="all open ones with no warning")
        parser.add_argument("--kind", choices=Proposal.Kind.values, default="")
        parser.add_argument("--source", choices=Evidence.Source.values, default="")
        parser.add_argument("--publish", action="store_true", help="then publish the whole draft")
        parser.add_argument("--note", default="", help="for the version")

    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        if bool(options["ids"]) == options["all"]:
            raise UserError("Name the proposals by id, or give --all.")
        if options["all"]:
            choice = Choice("open", dataset.pk, options["kind"], options["source"])
            done = approve_safe(
                proposals=list(choice.narrow(all_proposals())), by=None, progress=self.progress
            )
        else:
            done = Approval(approve(proposals=find_proposals(dataset, options["ids"]), by=None))
        if options["publish"] and draft_of(dataset).exists():
            publish(dataset=dataset, note=options["note"], by=None, progress=self.progress)
        return {
            "approved": [proposal.pk for proposal in done.approved],
            "held": [proposal.pk for proposal in done.held],
            "draft": draft_of(dataset).count(),
            "version": dataset.version,
        }

    def describe(self, outcome: dict[str, Any]) -> str:
        held = " ".join(map(str, outcome["held"]))
        return "\n".join(
            [
                f"Approved: {len(outcome['approved']):,}",
                *([f"Held back, to be approved by id: {held}"] if held else []),
                f"Changes in the draft: {outcome['draft']:,}",
                f"Version: {outcome['version']}",
            ]
        )
