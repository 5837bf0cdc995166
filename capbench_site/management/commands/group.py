from argparse import ArgumentParser
from typing import Any

from capbench_site.accounts.groups import delete_group, find_group, save_group
from capbench_site.accounts.models import Group
from capbench_site.accounts.people import find_person
from capbench_site.running import commands


class Command(commands.Command):
    help = "Make a group of people, change its members, or delete it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--add", nargs="+", action="extend", default=[], metavar="PERSON")
        parser.add_argument("--remove", nargs="+", action="extend", default=[], metavar="PERSON")
        parser.add_argument("--proxy-name", help="the group that single sign-on maps to this one")
        parser.add_argument("--delete", action="store_true")

    def run(self, **options: Any) -> dict[str, Any]:
        name, proxy_name = options["name"], options["proxy_name"]
        if options["delete"]:
            delete_group(group=find_group(name), by=None)
            return {"deleted": name}
        group = Group.objects.filter(name__iexact=name.strip()).first() or Group(name=name)
        members = {*(group.members.all() if group.pk else ()), *map(find_person, options["add"])}
        members -= set(map(find_person, options["remove"]))
        proxy_name = group.proxy_name if proxy_name is None else proxy_name
        save_group(group=group, name=group.name, proxy_name=proxy_name, members=members, by=None)
        names = sorted(person.username for person in members)
        return {"group": group.name, "members": names, "proxy_name": group.proxy_name}
