from argparse import ArgumentParser
from typing import Any

from capbench_site.accounts.models import Role
from capbench_site.accounts.people import add_person, new_password
from capbench_site.running import commands


class Command(commands.Command):
    help = "Add a person, and print their first password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=Role.values, default=Role.REVIEWER.value)

    def run(self, **options: Any) -> dict[str, Any]:
        password = new_password()
        person = add_person(name=options["name"], role=options["role"], password=password, by=None)
        return {"username": person.username, "role": person.role, "password": password}
