"""Every check of a home, at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from capbench_site.core.errors import UserError
from capbench_site.core.progress import SILENT, Progress
from capbench_site.trail.checking import check_anchor, check_chain
from capbench_site.trail.models import TrailEntry
from capbench_site.trail.problems import Problems
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.ledger.verdicts.moments import one_moment_of
from review.ledger.verdicts.rederiving import check_verdicts
from review.reporting.proof.audits import check_audits
from review.reporting.proof.claims import Claims
from review.reporting.proof.decisions import check_decisions, check_people
from review.reporting.proof.marks import check_marks
from review.reporting.proof.matchups import check_matchups
from review.reporting.proof.runs import check_runs
from review.reporting.proof.sign_offs import check_sign_offs
from review.reporting.proof.tasks import check_tasks


@dataclass(frozen=True)
class Anchor:
    """An entry's hash, as it was kept outside the database."""

    number: int
    hash: str
    source: str


def verify_trail(
    *,
    dataset: Dataset | None = None,
    anchors: Sequence[Anchor] = (),
    report: str = "",
    progress: Progress = SILENT,
) -> dict[str, Any]:
    """`report`: the hash of a report's SHA256SUMS, which an entry must name."""
    problems, found = Problems(), {}
    with one_moment_of(list(Claims(dataset).ready), progress) as watched:
        try:
            found = _check_all(Claims(dataset), problems, watched)
        except (ValueError, TypeError) as error:  # SQLite lets any value into any column
            problems.add(f"A stored row was edited, and cannot be read: {error}.")
        for anchor in anchors:
            check_anchor(problems, anchor.number, anchor.hash, anchor.source)
        if report and not _was_written(report):
            problems.add("The trail knows of no report with these checksums.")
    return problems.as_json() | found


def refuse_unless_sound(dataset: Dataset, progress: Progress) -> None:
    found = verify_trail(dataset=dataset, progress=progress)
    if not found["ok"]:
        refusal = "Nothing was signed, because the stored data does not verify."
        raise UserError("\n".join([refusal, *found["problems"][:5]]))


def _check_all(claims: Claims, problems: Problems, progress: Progress) -> dict[str, Any]:
    head = check_chain(problems, progress)
    check_people(claims, problems)
    return {
        "entries": head.number,
        "tasks": check_tasks(claims, problems, progress),
        "unchecked": [_unsealed(run) for run in check_runs(claims, problems, progress)],
        "decisions": check_decisions(claims, problems, progress),
        "verdicts": sum(check_verdicts(run, problems, progress) for run in claims.ready),
        "audits": check_audits(claims, problems),
        "matchups": check_matchups(claims, problems),
        "marks": check_marks(claims, problems),
        "sign_offs": check_sign_offs(claims, problems),
        "erased_runs": len(claims.erased["run"]),
        "head": f"{head.number}:{head.hash}" if head.number else None,
    }


def _unsealed(run: Run) -> str:
    return (
        f"The name, answers and scores of {run.name}: release 0.1.0 put no hash of them on the "
        "trail. `rescore` does."
    )


def _was_written(checksums: str) -> bool:
    entries = TrailEntry.objects.filter(action__in=("run.exported", "run.signed_off"))
    return entries.filter(content__contains=f'"checksums":"{checksums}"').exists()
