from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from evaluation.runs.lookup import run_or_404
from evaluation.runs.selectors import samples_with
from review.ledger.verdicts.moments import A_REQUEST, one_moment_of
from review.ledger.verdicts.selectors import counts_of
from review.reporting.samples.figures import samples_of, table_of


@requires(Role.VIEWER)
@require_safe
def samples(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    runs = samples_with(run)
    with one_moment_of(runs, patience=A_REQUEST):
        figures, each = samples_of(runs), [(one, counts_of(one)) for one in runs]
    context = {"run": run, "samples": figures, "table": table_of(figures), "each": each}
    return render(request, "review/samples/samples.html", context)
