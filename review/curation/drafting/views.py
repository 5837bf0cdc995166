from dataclasses import asdict

from django.db.models import Count, Q, Sum
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.files import store
from capbench_site.jobs import running
from capbench_site.web.paging import page_of
from datasets.browsing.lookup import dataset_or_404
from datasets.tasks.models import Dataset
from evaluation.llm.confirming import confirmation
from review.curation.drafting.forms import FORMS, ErrandForm, StartForm
from review.curation.drafting.kinds import errand_of
from review.curation.drafting.starting import start_dataset
from review.curation.errands.models import DatasetReply
from review.curation.errands.running import plan_errand
from review.curation.errands.task_review import criteria_of, set_criteria


@requires(Role.CURATOR)
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: Request) -> HttpResponse:
    form = StartForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        dataset = start_dataset(name=form.cleaned_data["name"], by=request.user)
        return redirect("dataset-drafting", dataset.pk)
    return render(request, "review/drafting/start.html", {"form": form})


@requires(Role.CURATOR)
@require_safe
def tab(request: Request, pk: int) -> HttpResponse:
    return _tab(request, dataset_or_404(pk))


def _tab(request: Request, dataset: Dataset, **bound: ErrandForm) -> HttpResponse:
    replies = DatasetReply.objects.filter(dataset=dataset)
    last_model = replies.order_by("pk").values_list("model", flat=True).last()
    initial = {"criteria": criteria_of(dataset), "model": last_model}
    totals = replies.values("errand", "model").annotate(
        requests=Count("pk"),
        proposals=Sum("proposed"),
        failures=Count("pk", filter=~Q(failure="")),
        tokens=Sum("prompt_tokens", default=0) + Sum("completion_tokens", default=0),
    )
    context = {
        "dataset": dataset,
        "forms": {name: form(initial=initial) for name, form in FORMS.items()} | bound,
        "totals": totals.order_by("errand", "model"),
        "page": page_of(request, replies.exclude(failure="", dropped=[]).order_by("-pk"), size=20),
    }
    return render(request, "review/drafting/dataset.html", context)


@requires(Role.CURATOR)
@require_POST
def ask(request: Request, pk: int, name: str) -> HttpResponse:
    if name not in FORMS:
        raise Http404
    dataset, form = dataset_or_404(pk), FORMS[name](request.POST, request.FILES)
    if not form.is_valid():
        return _tab(request, dataset, **{name: form})
    try:
        _keep_document(request, form)
        estimate, keys = plan_errand(errand_of(name, form.options()), dataset, form.asking())
    except UserError as error:
        form.add_error(None, str(error))
        return _tab(request, dataset, **{name: form})
    title = f"{form.TITLE} {dataset.name}"
    if not form.confirmed:
        back = reverse("dataset-drafting", args=[pk])
        file = {form.add_prefix("file"): form.cleaned_data["file"]} if "file" in form.fields else {}
        return confirmation(request, form, title=title, estimates=[estimate], back=back, more=file)
    if "criteria" in form.fields:
        set_criteria(dataset=dataset, text=form.cleaned_data["criteria"], by=request.user)
    job = running.start(
        "errand",
        title=title,
        by=request.user,
        dataset_pk=pk,
        name=name,
        options=form.options(),
        asking=asdict(form.asking()),
        keys=keys,
    )
    return redirect("job", job.pk)


def _keep_document(request: Request, form: ErrandForm) -> None:
    data = form.cleaned_data
    if upload := data.get("document"):
        data["file"] = store.store(name=upload.name, content=upload.chunks(), by=request.user).pk
    elif data.get("file") and store.find(data["file"]).by != request.user:
        raise UserError("That file is someone else's. Upload your own.")
