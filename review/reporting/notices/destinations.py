"""Setting where notices go."""

import os
import re
from collections.abc import Collection

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from capbench_site.trail import chain
from review.reporting.notices.models import Destination, Event

PREFIX = "CAPBENCH_NOTIFY_"


@transaction.atomic
def set_destination(
    *, name: str, variable: str, events: Collection[str], by: User | None
) -> Destination:
    """It replaces one of the same name."""
    # The prefix keeps every other secret of the environment from being read as an address.
    if not re.fullmatch(rf"{PREFIX}[A-Z0-9_]{{1,80}}", variable):
        raise UserError(
            f"Give the name of the variable, not the address. It starts with {PREFIX} and goes "
            "on in capitals, digits and underscores."
        )
    if not (chosen := [event for event in Event.values if event in events]):
        raise UserError("Choose at least one thing to be told of.")
    destination, _ = Destination.objects.update_or_create(
        name=clean_name(name, "destination"), defaults={"variable": variable, "events": chosen}
    )
    chain.record(by, "destination.set", destination, variable=variable, events=chosen)
    return destination


@transaction.atomic
def remove_destination(*, destination: Destination, by: User | None) -> None:
    Destination.objects.filter(pk=destination.pk).delete()
    chain.record(by, "destination.removed", destination)


def address_of(destination: Destination) -> str:
    return os.environ.get(destination.variable, "").strip()
