"""What an erasure would take, for the person who must confirm it."""

from typing import Any

from django.db.models import Q, QuerySet

from datasets.tasks.models import Dataset
from evaluation.runs.models import Result, Run
from review.custody.erasing.inheriting import inheritable
from review.custody.erasing.open_tasks import left_behind
from review.custody.erasing.proposals import published_from
from review.ledger.decisions.models import Decision
from review.ledger.marks.models import Marking
from review.ledger.verdicts.models import Source, Verdict
from review.reporting.sign_offs.models import SignOff
from review.reviewing.audits.models import Audit
from review.reviewing.matchups.models import Matchup, Preference


def extent_of(subject: Run | Dataset) -> dict[str, int]:
    if isinstance(subject, Dataset):
        own = Q(run__dataset=subject)
        counts = {"tasks": subject.tasks.count(), "runs": subject.runs.count()}
        audits = subject.audits.all()
    else:
        own, counts, audits = Q(run=subject), {}, Audit.objects.filter(parts__run=subject)
        if tasks := left_behind(subject.dataset, without=subject):
            counts["open_tasks"] = len(tasks)
    runs = subject.runs.all() if isinstance(subject, Dataset) else [subject]
    others: dict[str, QuerySet[Any]] = {
        "marked_answers": Marking.objects.filter(own).values("result").distinct(),
        "matchups": Matchup.objects.filter(Q(first__in=runs) | Q(second__in=runs)),
        "preferences": Preference.objects.filter(
            Q(pair__first__run__in=runs) | Q(pair__second__run__in=runs)
        ),
    }
    return {
        **counts,
        "answers": Result.objects.filter(own).count(),
        "decisions": Decision.objects.filter(own).count(),
        "audits": audits.count(),
        "signed_reports": SignOff.objects.filter(own).count(),
        **{name: count for name, rows in others.items() if (count := rows.count())},
    }


def reach_of(run: Run) -> dict[str, int]:
    """What a run has left in its dataset and in other runs."""
    return {
        "reused_verdicts": Verdict.objects.filter(origin__run=run, source=Source.REUSED).count(),
        "kept_decisions": inheritable(run).count(),
        "published_changes": published_from(run).count(),
    }
