from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from evaluation.runs.labels import LaterLabels, label_runs
from evaluation.runs.lookup import run_or_404
from evaluation.runs.selectors import samples_with


@requires(Role.CURATOR)
@require_http_methods(["GET", "HEAD", "POST"])
def labels(request: Request, pk: int) -> HttpResponse:
    run = run_or_404(pk)
    runs, posted = samples_with(run), request.POST if request.method == "POST" else None
    form = LaterLabels(
        posted, initial={name: getattr(run, name) for name in LaterLabels.base_fields}
    )
    if form.is_valid():
        label_runs(runs=runs, labels=form.cleaned_data, by=request.user)
        messages.success(request, "The labels are saved.")
        return redirect("run-labels", pk)
    return render(request, "review/labels/labels.html", {"run": run, "runs": runs, "form": form})
