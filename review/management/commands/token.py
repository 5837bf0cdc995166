from argparse import ArgumentParser
from typing import Any

from capbench_site.accounts.people import find_person
from capbench_site.core.canonical import timestamp
from capbench_site.core.errors import UserError
from capbench_site.running import commands
from datasets.tasks.selectors import find_dataset
from review.api import tokens
from review.api.models import Token


class Command(commands.Command):
    help = "Make an API token for a person and print it, or list or revoke theirs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("person", metavar="PERSON")
        add = parser.add_mutually_exclusive_group().add_argument
        add("--name", default="command line", help="what the new token is for")
        add("--list", action="store_true", help="list their tokens")
        add("--revoke", type=int, metavar="ID", help="revoke one of them")
        parser.add_argument("--days", type=int, help="until it expires; default: never")
        parser.add_argument("--read-only", action="store_true")
        parser.add_argument("--dataset", action="append", default=[], help="limit it to these")

    def run(self, **options: Any) -> dict[str, Any]:
        person = find_person(options["person"])
        if options["list"]:
            return {"tokens": [_listed(one) for one in tokens.live_tokens().filter(person=person)]}
        if options["revoke"] is not None:
            token = person.tokens.filter(pk=options["revoke"]).first()
            if token is None:
                raise UserError(f"{person.username} has no token {options['revoke']}.")
            tokens.revoke(token=token, by=None)
            return {"revoked": token.pk}
        token, secret = tokens.issue(
            person=person,
            name=options["name"],
            days=options["days"],
            read_only=options["read_only"],
            datasets=[find_dataset(name) for name in options["dataset"]],
            by=None,
        )
        return {"id": token.pk, "role": person.role, "token": secret}

    def describe(self, outcome: dict[str, Any]) -> str:
        if "tokens" not in outcome:
            return super().describe(outcome)
        lines = (
            f"{one['id']}: {one['name']} (…{one['ending']}), used {one['used_at'] or 'never'}"
            for one in outcome["tokens"]
        )
        return "\n".join(lines) or "They have no token."


def _listed(token: Token) -> dict[str, Any]:
    used_at = token.used_at and timestamp(token.used_at)
    return {
        "id": token.pk,
        "name": token.name,
        "ending": token.ending,
        "used_at": used_at,
        "expires_at": token.expires_at and timestamp(token.expires_at),
        "read_only": token.read_only,
        "datasets": token.datasets,
    }
