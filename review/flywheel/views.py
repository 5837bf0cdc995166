from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.browsing.lookup import dataset_or_404
from evaluation.weights.selectors import adopted_weights
from review.flywheel.history import turns_of
from review.proposals.models import STATES

COUNTS = {
    "answers_added": "Accepted answers added",
    "keys_corrected": "Keys corrected",
    "tasks_excluded": "Tasks excluded",
    "reviews_saved": "Reviews saved by reuse",
}


@requires(Role.VIEWER)
@require_safe
def flywheel(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    turns, refit = turns_of(dataset), dataset.refits.order_by("pk").last()
    pairs = (
        list(zip(refit.report["old"]["bins"], refit.report["new"]["bins"], strict=True))
        if refit
        else []
    )
    context = {
        "dataset": dataset,
        "turns": turns[::-1],
        "totals": [(label, sum(getattr(t, name) for t in turns)) for name, label in COUNTS.items()],
        "waiting": dataset.proposals.filter(STATES["open"]).count(),
        "adopted": adopted_weights(dataset.pk),
        "refit": refit,
        "bins": [
            (f"{at / len(pairs):.0%}–{(at + 1) / len(pairs):.0%}", pair)
            for at, pair in enumerate(pairs)
        ],
    }
    return render(request, "review/flywheel/flywheel.html", context)
