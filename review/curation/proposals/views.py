from dataclasses import asdict, replace
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.core.wording import counted
from capbench_site.jobs import running
from capbench_site.web.forms import posted
from capbench_site.web.paging import page_of
from datasets.browsing.forms import Keys
from datasets.browsing.lookup import dataset_or_404
from datasets.tasks.models import Dataset
from datasets.versions.forms import ConfirmForm
from datasets.versions.jobs import start_publishing
from review.curation.proposals import board, bulk, forms, settling
from review.curation.proposals.models import Evidence, Proposal
from review.curation.proposals.selectors import all_proposals

PAGE = 50
FILTERS = ("dataset", "kind", "source")


@requires(Role.CURATOR)
@require_safe
def inbox(request: Request) -> HttpResponse:
    choice = board.choice_of(request)
    linked = all_proposals().filter(pk=board.number(request.GET.get("proposal")) or 0).first()
    if linked and "state" not in request.GET:
        choice = replace(choice, state=linked.state)
    context = board.standing(choice)
    page = page_of(request, choice.narrow(all_proposals()), size=PAGE, total=context["total"])
    listed = page.rows
    if linked and linked.state == choice.state:
        listed = [linked, *(proposal for proposal in listed if proposal != linked)][:PAGE]
    context |= {
        "page": page,
        "rows": [board.row_of(proposal) for proposal in listed],
        "datasets": Dataset.published.order_by("name"),
        "kinds": Proposal.Kind.choices,
        "sources": Evidence.Source.choices,
    }
    return render(request, "review/proposals/inbox.html", context)


def _named(numbers: list[int]) -> list[Proposal]:
    if len(numbers) > PAGE:
        raise UserError(f"Choose at most {PAGE} proposals at a time.")
    return list(all_proposals().filter(pk__in=numbers))


@requires(Role.CURATOR)
@require_safe
def cards(request: Request) -> HttpResponse:
    found = board.cards_of(_named(Keys().to_python(request.GET.getlist("id"))))
    return render(request, "review/proposals/_cards.html", {"cards": found})


@requires(Role.CURATOR)
@require_POST
def settle(request: Request) -> HttpResponse:
    choice, given = board.choice_of(request), posted(forms.SettleForm, request)
    proposals, seen = _named(given["id"]), set(given["stamps"].split())
    if seen and any(proposal.stamp not in seen for proposal in proposals):
        raise UserError(settling.EDITED)
    if given["action"] == "approve_safe":
        done = bulk.approve_safe(proposals=proposals, by=request.user)
        moved, held = done.approved, done.held
    else:
        moved, held = settling.ACTIONS[given["action"]](proposals=proposals, by=request.user), []
    standing = board.standing(choice)
    return JsonResponse(
        {
            "moved": [proposal.pk for proposal in moved],
            "held": [proposal.pk for proposal in held],
            "total": standing["total"],
            "standing": render_to_string("review/proposals/_standing.html", standing, request),
        }
    )


@requires(Role.CURATOR)
@require_POST
def amend(request: Request, pk: int) -> HttpResponse:
    proposal = get_object_or_404(Proposal, pk=pk)
    kind, value = forms.amendment_from(proposal, posted(forms.EditorForm, request))
    settling.amend(proposal=proposal, kind=kind, value=value, by=request.user)
    return render(request, "review/proposals/_cards.html", {"cards": board.cards_of(_named([pk]))})


@requires(Role.CURATOR)
@require_POST
def gather(request: Request, pk: int) -> HttpResponse:
    dataset, source = dataset_or_404(pk), posted(forms.GatherForm, request)["source"]
    title = f"Gathering proposals for {dataset.name} from {source}"
    job = running.start(
        "gather_proposals", title=title, by=request.user, dataset_pk=dataset.pk, source=source
    )
    return redirect("job", job.pk)


@requires(Role.CURATOR)
@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    given = {**posted(ConfirmForm, request), "filters": _filters(request)}
    dataset = dataset_or_404(pk)
    try:
        job = start_publishing(dataset=dataset, by=request.user, kind="publish_proposals", **given)
    except UserError as error:
        messages.warning(request, str(error))
        return redirect("dataset-draft", pk)
    return redirect("job", job.pk)


@requires(Role.CURATOR)
@require_POST
def approve_all(request: Request) -> HttpResponse:
    choice, given = board.choice_of(request), posted(forms.ApproveAllForm, request)
    if choice.narrow(Proposal.objects.filter(pk__lte=given["last"])).count() > given["total"]:
        raise UserError("More proposals are open than were shown. Reload, and look again.")
    job = running.start(
        "approve_proposals",
        title=f"Approving {counted(given['total'], 'proposal')}",
        by=request.user,
        choice=asdict(replace(choice, state="open")),
        last=given["last"],
        filters=_filters(request),
    )
    return redirect("job", job.pk)


def _filters(request: Request) -> str:
    return urlencode({name: request.GET[name] for name in FILTERS if request.GET.get(name)})
