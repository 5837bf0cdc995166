"""Whether each sign-off, and the report that it froze, is the one that the trail names."""

import hashlib

from capbench_site.files import store
from capbench_site.files.models import FilePiece
from capbench_site.trail.checking import check_anchor
from capbench_site.trail.problems import Problems
from review.reporting.proof.claims import Claims
from review.reporting.sign_offs.models import SignOff
from review.reporting.sign_offs.selectors import digest_of


def check_sign_offs(claims: Claims, problems: Problems) -> int:
    left = SignOff.objects.filter(run__in=claims.runs).select_related("file").in_bulk()
    total = len(left)
    for claim in claims.of("run.signed_off"):
        said, number = claim.details, claim.details.get("sign_off")
        if not isinstance(number, int) or (signed := left.pop(number, None)) is None:
            problems.add(f"Sign-off {number}, of entry {claim.number}, was removed.")
            continue
        check_anchor(problems, signed.head_number, signed.head_hash, f"sign-off {number}")
        if _digests(signed) != (said.get("digest"), said.get("file")):
            problems.add(f"Sign-off {number} was edited: it does not match entry {claim.number}.")
    for number in left:
        problems.add(f"Sign-off {number} is on no entry of the trail.")
    return total


def _digests(signed: SignOff) -> tuple[str, str] | None:
    whole = hashlib.sha256()
    try:
        for piece in store.read(signed.file):
            whole.update(piece)
        return digest_of(signed), whole.hexdigest()
    except (FilePiece.DoesNotExist, KeyError, TypeError, AttributeError):
        return None
