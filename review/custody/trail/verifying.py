"""Whether the trail is whole, and the decisions, audits and sign-offs are those that it names."""

import hashlib
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from capbench_site.core.bulk import BATCH, pages_of
from capbench_site.core.moments import one_moment
from capbench_site.core.progress import SILENT, Progress
from capbench_site.files import store
from capbench_site.files.models import FilePiece
from capbench_site.trail.checking import check_anchor, check_chain
from capbench_site.trail.models import TrailEntry
from capbench_site.trail.problems import Problems
from review.ledger.decisions import deciding
from review.ledger.decisions.models import Decision
from review.reporting.reports import signing
from review.reporting.reports.models import SignOff
from review.reviewing.audits import drawing
from review.reviewing.audits.models import AuditedRun

ERASURES = ("run.erased", "dataset.erased")


@dataclass(frozen=True)
class Anchor:
    """An entry's hash, as it was kept outside the database."""

    number: int
    hash: str
    source: str


@dataclass(frozen=True)
class Claim:
    """What an entry says of a run."""

    number: int
    run: int
    details: dict[str, Any]


def verify_trail(
    *, anchors: Sequence[Anchor] = (), report: str = "", progress: Progress = SILENT
) -> dict[str, Any]:
    """`report`: the hash of a report's SHA256SUMS, which an entry must name."""
    problems, found = Problems(), {}
    with one_moment(progress) as watched:
        try:
            found = _check_all(problems, watched)
        except ValueError as error:  # SQLite lets any value into any column
            problems.add(f"A stored row was edited, and cannot be read: {error}.")
        for anchor in anchors:
            check_anchor(problems, anchor.number, anchor.hash, anchor.source)
        if report and not _was_written(report):
            problems.add("The trail knows of no report with these checksums.")
    return problems.as_json() | found


def _check_all(problems: Problems, progress: Progress) -> dict[str, Any]:
    head, erased = check_chain(problems, progress), _erased_runs()
    return {
        "entries": head.number,
        "decisions": _check_decisions(problems, erased, progress),
        "audits": _check_audits(problems, erased),
        "sign_offs": _check_sign_offs(problems, erased),
        "erased_runs": len(erased),
        "head": f"{head.number}:{head.hash}" if head.number else None,
    }


def _was_written(checksums: str) -> bool:
    entries = TrailEntry.objects.filter(action__in=("run.exported", "run.signed_off"))
    return entries.filter(content__contains=f'"checksums":"{checksums}"').exists()


def _erased_runs() -> set[int]:
    erased: set[int] = set()
    for entry in TrailEntry.objects.filter(action__in=ERASURES):
        with suppress(ValueError, TypeError, KeyError):
            erased.update(map(int, entry.details["runs"]))
    return erased


def _claims(action: str, erased: set[int]) -> Iterator[Claim]:
    """An entry that cannot be read vouches for nothing, so its rows show as inserted."""
    for entries in pages_of(TrailEntry.objects.filter(action=action)):
        for entry in entries:
            try:
                claim = Claim(entry.number, int(entry.subject.removeprefix("run:")), entry.details)
            except (ValueError, TypeError):
                continue
            if claim.run not in erased:
                yield claim


def _batches(erased: set[int]) -> Iterator[list[tuple[uuid.UUID, Claim]]]:
    """The entries that cover decisions, so many at a time that their rows fit in memory."""
    group, rows = [], 0
    for claim in _claims("decisions.made", erased):
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            rows += max(1, claim.details["count"])
            group.append((uuid.UUID(claim.details["batch"]), claim))
        if rows >= BATCH:
            yield group
            group, rows = [], 0
    yield group


def _check_decisions(problems: Problems, erased: set[int], progress: Progress) -> int:
    decisions = Decision.objects.exclude(run__in=erased)
    total, covered = decisions.count(), 0
    progress.stage("Checking the decisions", total)
    for group in _batches(erased):
        stored = defaultdict(list)
        for decision in decisions.filter(batch__in=[batch for batch, _ in group]):
            stored[decision.batch].append(decision)
        for batch, claim in group:
            _check_batch(problems, claim, stored[batch])
        covered += (found := sum(map(len, stored.values())))
        progress.advance(found)
    # Equal counts prove it only if no entry was doubled, which would have broken the chain.
    if covered != total:
        known = {batch.int for group in _batches(erased) for batch, _ in group}
        for page in pages_of(decisions.only("batch")):
            for stray in (decision for decision in page if decision.batch.int not in known):
                problems.add(f"Decision {stray.pk} is on no entry of the trail.")
    return total


def _check_batch(problems: Problems, claim: Claim, found: list[Decision]) -> None:
    count, where = claim.details["count"], f"entry {claim.number}"
    if len(found) != count:
        what = "removed" if len(found) < count else "inserted"
        problems.add(f"A decision was {what}: {where} covers {count:,}, not {len(found):,}.")
        return
    with suppress(ValueError, TypeError, AttributeError):
        if deciding.digest_of(found) == claim.details.get("digest"):
            return
    which = f"Decision {found[0].pk}" if count == 1 else f"One of {count:,} decisions"
    problems.add(f"{which} was edited: it does not match {where}.")


def _check_audits(problems: Problems, erased: set[int]) -> int:
    """To remove an audit, or ease its criteria, is to redraw until the number pleases."""
    parts = AuditedRun.objects.exclude(run__in=erased)
    left = {(audit, run): pk for pk, audit, run in parts.values_list("pk", "audit", "run")}
    total = len({audit for audit, _ in left})
    for claim in _claims("audit.drawn", erased):
        said, number = claim.details, claim.details.get("audit")
        if not isinstance(number, int) or (pk := left.pop((number, claim.run), None)) is None:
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


def _check_sign_offs(problems: Problems, erased: set[int]) -> int:
    left = SignOff.objects.exclude(run__in=erased).select_related("file").in_bulk()
    total = len(left)
    for claim in _claims("run.signed_off", erased):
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
        return signing.digest_of(signed), whole.hexdigest()
    except (FilePiece.DoesNotExist, KeyError, TypeError, AttributeError):
        return None
