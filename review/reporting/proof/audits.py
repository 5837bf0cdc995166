"""To remove an audit, or ease its criteria, is to redraw until the number pleases."""

from capbench_site.trail.problems import Problems
from review.reporting.proof.claims import Claims
from review.reviewing.audits import drawing
from review.reviewing.audits.models import AuditedRun


def check_audits(claims: Claims, problems: Problems) -> int:
    parts = AuditedRun.objects.filter(run__in=claims.runs)
    left = {(audit, run): pk for pk, audit, run in parts.values_list("pk", "audit", "run")}
    total = len({audit for audit, _ in left})
    for claim in claims.of("audit.drawn"):
        said, number = claim.details, claim.details.get("audit")
        if not isinstance(number, int) or (pk := left.pop((number, claim.about), None)) is None:
            problems.add(f"Audit {number}, of entry {claim.number}, was removed.")
            continue
        part = parts.select_related("audit").get(pk=pk)
        names = ("size", "seed", "least_accuracy", "most_critical")
        same = all(getattr(part.audit, name) == said.get(name) for name in names)
        if not same or drawing.digest_of(part) != said.get("digest"):
            problems.add(f"Audit {number} was edited: it does not match entry {claim.number}.")
    for audit, _ in left:
        problems.add(f"Audit {audit} is on no entry of the trail.")
    return total
