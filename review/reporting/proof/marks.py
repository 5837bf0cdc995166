"""Whether the stored scorecards and marks are those that the trail names."""

from collections import defaultdict

from capbench_site.core.bulk import batches
from capbench_site.core.canonical import digest
from capbench_site.trail.problems import Problems
from review.ledger.marks.models import Marking
from review.ledger.marks.recording import digest_of
from review.ledger.scorecards.models import Scorecard
from review.reporting.proof.claims import Claim, Claims


def check_marks(claims: Claims, problems: Problems) -> int:
    _check_scorecards(claims, problems)
    markings, covered = Marking.objects.filter(run__in=claims.runs), 0
    for group in batches(claims.of("marks.made"), 200):
        stored = defaultdict(list)
        for row in markings.filter(batch__in=list(map(_batch, group))).select_related("by"):
            stored[str(row.batch)].append(row)
        for claim in group:
            rows = stored[_batch(claim)]
            covered += len(rows)
            said = claim.details.get("digest"), claim.details.get("author")
            if not rows or (digest_of(rows), rows[0].author) != said:
                problems.add(
                    f"Marks were edited or removed: they do not match entry {claim.number}."
                )
    if (total := markings.count()) != covered:
        problems.add(f"{total - covered:,} of the stored markings are on no entry of the trail.")
    return total


def _batch(claim: Claim) -> str:
    return str(claim.details.get("batch"))


def _check_scorecards(claims: Claims, problems: Problems) -> None:
    entries = claims.of("scorecard.set", kind="dataset")
    said = {
        (claim.about, claim.details.get("version")): claim.details.get("digest")
        for claim in entries
    }
    stored = Scorecard.objects.filter(dataset__in=claims.datasets)
    found = {(card.dataset_id, card.version): digest(card.aspects) for card in stored}
    for dataset_pk, version in sorted({key for key, _ in said.items() ^ found.items()}, key=str):
        problems.add(
            f"Version {version} of dataset {dataset_pk}'s scorecard does not match the trail."
        )
