"""To remove an audit, cut it short or ease its criteria is to redraw until the number pleases."""

from collections import defaultdict
from typing import Any

from capbench_site.trail.problems import Problems
from review.reporting.proof.claims import Claim, Claims
from review.reviewing.audits import drawing, extending
from review.reviewing.audits.models import AuditedRun


def check_audits(claims: Claims, problems: Problems) -> int:
    parts = AuditedRun.objects.filter(run__in=claims.runs)
    left = {(audit, run): pk for pk, audit, run in parts.values_list("pk", "audit", "run")}
    total = len({audit for audit, _ in left})
    extended, withdrawn = (_later(claims, f"audit.{what}") for what in ("extended", "withdrawn"))
    for claim in claims.of("audit.drawn"):
        number = claim.details.get("audit")
        if not isinstance(number, int) or (pk := left.pop((number, claim.about), None)) is None:
            problems.add(f"Audit {number}, of entry {claim.number}, was removed.")
            continue
        part, key = parts.select_related("audit").get(pk=pk), (number, claim.about)
        if not _is_as_drawn(part, claim):
            problems.add(f"Audit {number} was edited: it does not match entry {claim.number}.")
        elif extending.digests_of(part.audit) != [said.get("digest") for said in extended[key]]:
            problems.add(f"Audit {number} was edited: the trail has other extensions of it.")
        elif bool(part.audit.withdrawn_at) != bool(withdrawn[key]):
            problems.add(
                f"Audit {number} was edited: the trail differs on whether it is withdrawn."
            )
    for audit, _ in left:
        problems.add(f"Audit {audit} is on no entry of the trail.")
    return total


def _is_as_drawn(part: AuditedRun, claim: Claim) -> bool:
    said, names = claim.details, ("size", "seed", "least_accuracy", "most_critical")
    same = all(getattr(part.audit, name) == said.get(name) for name in names)
    return same and drawing.digest_of(part) == said.get("digest")


def _later(claims: Claims, action: str) -> dict[tuple[int, int], list[dict[str, Any]]]:
    found = defaultdict(list)
    for claim in claims.of(action):
        if isinstance(number := claim.details.get("audit"), int):
            found[number, claim.about].append(claim.details)
    return found
