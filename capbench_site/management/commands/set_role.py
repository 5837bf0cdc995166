from argparse import ArgumentParser
from typing import Any

from capbench_site.accounts.membership import set_role
from capbench_site.accounts.models import Role
from capbench_site.accounts.people import find_person
from capbench_site.running import commands


class Command(commands.Command):
    help = "Give a person another role."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("role", choices=Role.values)

    def run(self, **options: Any) -> dict[str, Any]:
        person = find_person(options["name"])
        set_role(person=person, role=options["role"], by=None)
        return {"username": person.username, "role": person.role}
