from argparse import ArgumentParser
from typing import Any

from capbench_site import commands
from capbench_site.accounts.models import User
from capbench_site.accounts.people import reset_password
from capbench_site.names import unknown


class Command(commands.Command):
    help = "Give a person a new password, and print it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def run(self, **options: Any) -> dict[str, Any]:
        person = User.objects.filter(username=options["name"]).first()
        if person is None:
            names = list(User.objects.values_list("username", flat=True))
            raise unknown("person", options["name"], names)
        return {"username": person.username, "password": reset_password(person=person, by=None)}
