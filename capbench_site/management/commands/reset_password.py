from argparse import ArgumentParser
from typing import Any

from capbench_site.accounts.people import find_person, reset_password
from capbench_site.running import commands


class Command(commands.Command):
    help = "Give a person a new password, and print it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def run(self, **options: Any) -> dict[str, Any]:
        person = find_person(options["name"])
        return {"username": person.username, "password": reset_password(person=person, by=None)}
