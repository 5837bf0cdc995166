"""Whether the stored decisions, and the people who made them, are those that the trail names."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from capbench_site.accounts.models import User
from capbench_site.core.bulk import BATCH, pages_of
from capbench_site.core.progress import Progress
from capbench_site.trail.problems import Problems
from review.ledger.deciding import recording
from review.ledger.decisions.models import Decision
from review.reporting.proof.claims import Claim, Claims


def check_decisions(claims: Claims, problems: Problems, progress: Progress) -> int:
    decisions = Decision.objects.filter(run__in=claims.runs)
    total, covered = decisions.count(), 0
    progress.stage("Checking the decisions", total)
    for group in _batches(claims):
        stored = defaultdict(list)
        for decision in decisions.filter(batch__in=[b for b, _ in group]).select_related("by"):
            stored[decision.batch].append(decision)
        for batch, claim in group:
            _check_batch(problems, claim, stored[batch])
        covered += (found := sum(map(len, stored.values())))
        progress.advance(found)
    # Equal counts prove it only if no entry was doubled, which would have broken the chain.
    if covered != total:
        known = {batch.int for group in _batches(claims) for batch, _ in group}
        for page in pages_of(decisions.only("batch")):
            for stray in (decision for decision in page if decision.batch.int not in known):
                problems.add(f"Decision {stray.pk} is on no entry of the trail.")
    return total


def _batches(claims: Claims) -> Iterator[list[tuple[uuid.UUID, Claim]]]:
    """The entries that cover decisions, so many at a time that their rows fit in memory."""
    group, rows = [], 0
    for claim in claims.of("decisions.made"):
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            rows += max(1, claim.details["count"])
            group.append((uuid.UUID(claim.details["batch"]), claim))
        if rows >= BATCH:
            yield group
            group, rows = [], 0
    yield group


def _check_batch(problems: Problems, claim: Claim, found: list[Decision]) -> None:
    count, where = claim.details["count"], f"entry {claim.number}"
    if len(found) != count:
        what = "removed" if len(found) < count else "inserted"
        problems.add(f"A decision was {what}: {where} covers {count:,}, not {len(found):,}.")
    elif _digest(found) != claim.details.get("digest"):
        which = f"Decision {found[0].pk}" if count == 1 else f"One of {count:,} decisions"
        problems.add(f"{which} was edited: it does not match {where}.")
    elif found and found[0].author != claim.details.get("author"):
        problems.add(f"The name of decision {found[0].pk}'s author does not match {where}.")


def _digest(found: list[Decision]) -> str:
    try:
        return recording.digest_of(found)
    except (ValueError, TypeError, AttributeError):  # SQLite lets any value into any column
        return ""


def check_people(claims: Claims, problems: Problems) -> None:
    people = User.objects.in_bulk()
    for pk, claim in claims.last("person.added", kind="user").items():
        if pk in people and people[pk].username != claim.details.get("name"):
            problems.add(f"The name of person {pk} does not match entry {claim.number}.")
