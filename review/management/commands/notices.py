from argparse import ArgumentParser
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.names import unknown
from capbench_site.jobs.running import with_follow_ups
from capbench_site.running import commands
from review.reporting.notices import destinations
from review.reporting.notices.models import Destination, Event
from review.reporting.notices.sending import try_destination


class Command(commands.Command):
    help = "List where notices go, or add, try or remove a destination."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group().add_argument
        what("--add", nargs=2, metavar=("NAME", "VARIABLE"), help="it holds an Apprise address")
        what("--test", metavar="NAME", help="send it a notice now")
        what("--remove", metavar="NAME")
        parser.add_argument("--on", nargs="+", choices=Event.values, help="default: all of them")

    def run(self, **options: Any) -> dict[str, Any]:
        if options["add"]:
            (name, variable), events = options["add"], options["on"] or Event.values
            destinations.set_destination(name=name, variable=variable, events=events, by=None)
        elif options["on"]:
            raise UserError("--on goes with --add.")
        elif options["remove"]:
            destinations.remove_destination(destination=_find(options["remove"]), by=None)
        elif options["test"]:
            with with_follow_ups(self.progress):
                job = try_destination(_find(options["test"]))
            job.refresh_from_db()
            self.status = int(bool(job.error))
        return {"destinations": [_described(one) for one in Destination.objects.all()]}

    def describe(self, outcome: dict[str, Any]) -> str:
        line = "{name}: {variable} ({state}), for {when}. Sent: {sent:,}. Failed: {failed:,}."
        lines = (
            line.format(
                **one, state="set" if one["set"] else "not set", when=", ".join(one["events"])
            )
            for one in outcome["destinations"]
        )
        return "\n".join(lines) or "No notices are sent. Add a destination with --add."


def _find(name: str) -> Destination:
    known = Destination.objects.in_bulk(field_name="name")
    if name not in known:
        raise unknown("destination", name, list(known))
    return known[name]


def _described(one: Destination) -> dict[str, Any]:
    return {
        **{name: getattr(one, name) for name in ("name", "variable", "events")},
        "set": bool(destinations.address_of(one)),
        "sent": one.notices.exclude(sent_at=None).count(),
        "failed": one.notices.exclude(error="").count(),
    }
