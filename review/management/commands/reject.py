from argparse import ArgumentParser
from typing import Any

from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from review.curation.proposals.selectors import find_proposals
from review.curation.proposals.settling import reject


class Command(commands.Command):
    help = "Reject proposals, so that they are not made again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        parser.add_argument("ids", nargs="+", type=int, metavar="ID", help="from `proposals`")

    def run(self, **options: Any) -> dict[str, Any]:
        proposals = find_proposals(find_dataset(options["dataset"]), options["ids"])
        return {"rejected": [proposal.pk for proposal in reject(proposals=proposals, by=None)]}
