from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from datasets.browsing.lookup import dataset_or_404
from evaluation.weights.selectors import adopted_weights
from review.curation.proposals.models import STATES
from review.reporting.flywheel.charts import panels_of
from review.reporting.flywheel.history import turns_of


@requires(Role.VIEWER)
@require_safe
def flywheel(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    turns, refit = turns_of(dataset), dataset.refits.order_by("pk").last()
    bins = [refit.report[name]["bins"] for name in ("old", "new")] if refit else []
    pairs = list(zip(*bins, strict=True))
    gain = refit.report["agreement_gain"] if refit else {}
    context = {
        "dataset": dataset,
        "turns": turns[::-1],
        "panels": panels_of(turns),
        "waiting": dataset.proposals.filter(STATES["open"]).count(),
        "adopted": adopted_weights(dataset.pk),
        "refit": refit,
        "points": {name: f"{share * 100:+.1f}" for name, share in gain.items()},
        "bins": [
            (f"{at / len(pairs):.0%}–{(at + 1) / len(pairs):.0%}", pair)
            for at, pair in enumerate(pairs)
        ],
    }
    return render(request, "review/flywheel/flywheel.html", context)
