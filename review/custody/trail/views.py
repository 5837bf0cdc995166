import json
import re
from collections.abc import Iterable
from typing import Any

from django.db.models import Model
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role, User
from capbench_site.jobs import running
from capbench_site.trail.chain import subject_of
from capbench_site.trail.models import TrailEntry, TrailHead
from capbench_site.web.paging import page_of
from datasets.tasks.models import Dataset
from evaluation.runs.models import Run
from review.custody.trail.forms import MOST_CHOICES, TrailFilters, in_words
from review.custody.trail.selectors import entries_in_sight

NAMED = {"run": Run.ready, "dataset": Dataset.published, "user": User.objects}
_HASH = re.compile(r"[0-9a-f-]{32,}")


@requires(Role.CURATOR)
@require_safe
def trail_page(request: Request) -> HttpResponse:
    subjects = {
        subject_of(subject): f"{kind.capitalize()} {subject}"
        for kind in ("run", "dataset")
        for subject in NAMED[kind].order_by("-pk")[:MOST_CHOICES]
    }
    entries = entries_in_sight()
    filters = TrailFilters(request.GET, entries, subjects)
    page = page_of(request, filters.narrow(entries.order_by("-number")))
    named = _named(entry.subject for entry in page.rows)
    context = {
        "filters": filters,
        "page": page,
        "lines": [(e, in_words(e.action), named.get(e.subject), _details(e)) for e in page.rows],
        "head": TrailHead.objects.first(),
    }
    return render(request, "review/trail/trail.html", context)


def _named(subjects: Iterable[str]) -> dict[str, Model]:
    parts = [subject.partition(":") for subject in subjects]
    return {
        subject_of(found): found
        for kind, manager in NAMED.items()
        for found in manager.filter(pk__in={pk for k, _, pk in parts if k == kind and pk.isdigit()})
    }


def _details(entry: TrailEntry) -> list[tuple[str, Any]]:
    """Without hashes, which the whole entry shows."""
    try:
        details = entry.details
    except (ValueError, TypeError):
        return [("unreadable", entry.content)]
    return [
        (name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
        for name, value in details.items()
        if value is not None and not _HASH.fullmatch(str(value))
    ]


@requires(Role.CURATOR)
@require_POST
def verify(request: Request) -> HttpResponse:
    job = running.start("verify_trail", title="Checking that nothing was edited", by=request.user)
    return redirect("job", job.pk)
