from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.jobs import running
from capbench_site.web.forms import posted
from datasets.browsing.lookup import dataset_or_404
from review.curation.refitting.adopting import adopt


class AdoptForm(forms.Form):
    refit = forms.CharField()  # its number, or "shipped"


@requires(Role.CURATOR)
@require_POST
def start_refit(request: Request, pk: int) -> HttpResponse:
    dataset = dataset_or_404(pk)
    title = f"Fitting the scorer to the decisions on {dataset.name}"
    job = running.start("refit", title=title, by=request.user, dataset_pk=dataset.pk)
    return redirect("job", job.pk)


@requires(Role.CURATOR)
@require_POST
def adopt_weights(request: Request, pk: int) -> HttpResponse:
    dataset, wanted = dataset_or_404(pk), posted(AdoptForm, request)["refit"]
    latest = dataset.refits.order_by("pk").last()
    if wanted != "shipped" and (latest is None or wanted != str(latest.pk)):
        raise UserError("That is not the latest refit. Look at the page again.")
    job = adopt(dataset=dataset, refit=None if wanted == "shipped" else latest, by=request.user)
    return redirect("job", job.pk)
