"""A dataset's scorecard as it stands, and setting another."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from capbench_site.accounts.models import User
from capbench_site.core.canonical import digest
from capbench_site.core.errors import UserError
from capbench_site.trail import chain
from datasets.tasks.models import Dataset
from review.ledger.decisions.models import Reason
from review.ledger.scorecards.aspects import Aspect, aspects_from, column_key
from review.ledger.scorecards.models import Scorecard
from review.ledger.verdicts.keeping import lock_dataset

# The one aspect whose replies stay on the decision, where release 0.1.0 kept them.
REASONS = Aspect("reasons", "Why?", "any_of", tuple(Reason.values))


@dataclass(frozen=True)
class Card:
    pk: int | None = None  # None for the default, which only asks for reasons
    version: int = 0
    listed: tuple[Aspect, ...] = (REASONS,)

    @property
    def aspects(self) -> tuple[Aspect, ...]:
        """Those that take marks."""
        return tuple(aspect for aspect in self.listed if aspect.name != REASONS.name)

    @property
    def reasons(self) -> list[tuple[str, str]]:
        """Those to offer beside a decision, each with its label."""
        asked = (aspect.values for aspect in self.listed if aspect.name == REASONS.name)
        return [(value, Reason(value).label) for value in next(asked, ())]

    def named(self, name: str) -> Aspect | None:
        key = column_key(name)
        return next((aspect for aspect in self.aspects if column_key(aspect.name) == key), None)

    def to_json(self) -> list[dict[str, Any]]:
        return [aspect.to_json() for aspect in self.listed]


def card_from(stored: Scorecard | None) -> Card:
    if stored is None:
        return Card()
    listed = (
        Aspect(**{**each, "values": tuple(each.get("values", ()))}) for each in stored.aspects
    )
    return Card(stored.pk, stored.version, tuple(listed))


def card_of(dataset_pk: int, version: int | None = None) -> Card:
    """The newest, or that version."""
    versions = Scorecard.objects.filter(dataset=dataset_pk).order_by("-version")
    if version is None:
        return card_from(versions.first())
    stored = versions.filter(version=version).first() if 0 < version < 2**31 else None
    if stored is None and version:
        raise UserError(f"That scorecard has no version {version}.")
    return card_from(stored)


def draft_card(given: Any) -> Card:
    """Checked, and not stored."""
    listed = aspects_from(given)
    for aspect in listed:
        if column_key(aspect.name) == REASONS.name and not _is_reasons(aspect):
            raise UserError(
                f"The aspect `reasons` is the built-in one: any_of, with values among "
                f"{', '.join(REASONS.values)}, and always optional. Give your own another name."
            )
    return Card(listed=listed)


def _is_reasons(aspect: Aspect) -> bool:
    plain = (aspect.name, aspect.kind, aspect.required, aspect.when)
    return plain == ("reasons", "any_of", False, "always") and {*aspect.values} <= {*Reason.values}


@transaction.atomic
def set_scorecard(
    *, dataset: Dataset, aspects: Any, by: User | None, seen: int | None = None
) -> Card:
    """A new version, unless nothing differs. `seen` is the version that the curator began from."""
    if by and not by.is_curator:
        raise UserError("Only a curator can change a scorecard.")
    wanted = draft_card(aspects)
    lock_dataset(dataset.pk)
    current = card_of(dataset.pk)
    if wanted.listed == current.listed:
        return current
    if seen not in (None, current.version):
        raise UserError("Someone has changed the scorecard since you opened it. Open it again.")
    stored = Scorecard.objects.create(
        dataset=dataset, version=current.version + 1, aspects=wanted.to_json(), by=by
    )
    chain.record(
        by, "scorecard.set", dataset, version=stored.version, digest=digest(stored.aspects)
    )
    return card_from(stored)
