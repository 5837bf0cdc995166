from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from capbench_site.accounts.groups import find_group
from capbench_site.accounts.people import find_person
from capbench_site.running import commands
from datasets.access.granting import access_of, set_grant, set_restricted
from datasets.tasks.selectors import find_dataset


class Command(commands.Command):
    help = "Show or change who may use a dataset."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dataset", metavar="DATASET")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--restrict", action="store_true", help="to those with a role in it")
        which.add_argument("--open", action="store_true", help="to everyone on the server")
        for kind in ("person", "group"):
            parser.add_argument(
                f"--{kind}",
                nargs=2,
                action="append",
                default=[],
                metavar=("NAME", "ROLE"),
                help="the role `none` takes access away",
            )

    @transaction.atomic
    def run(self, **options: Any) -> dict[str, Any]:
        dataset = find_dataset(options["dataset"])
        for kind, find in (("person", find_person), ("group", find_group)):
            for name, role in options[kind]:
                given = None if role == "none" else role
                set_grant(dataset=dataset, to=find(name), role=given, by=None)
        if options["restrict"] or options["open"]:
            set_restricted(dataset=dataset, restricted=options["restrict"], by=None)
        found = access_of(dataset)
        if not found["restricted"] and (found["people"] or found["groups"]):
            self.progress.warn("These roles count only once it is restricted: add --restrict.")
        return found
