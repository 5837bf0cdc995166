from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.errors import UserError
from capbench_site.web.forms import posted
from datasets.browsing.lookup import dataset_or_404
from datasets.tasks.models import Dataset
from review.curation.scorecards.forms import (
    AspectForms,
    CardForm,
    Fields,
    edited,
    initial_of,
    with_reasons,
)
from review.ledger.scorecards.aspects import MOST_ASPECTS
from review.ledger.scorecards.cards import REASONS, card_of, draft_card, set_scorecard
from review.ledger.scorecards.starters import STARTERS


@requires(Role.VIEWER)
@require_safe
def scorecard(request: Request, pk: int) -> HttpResponse:
    dataset, card = dataset_or_404(pk), card_of(pk)
    said = {"seen": card.version, "reasons": [value for value, _ in card.reasons], "action": ""}
    return _page(request, dataset, [aspect.to_json() for aspect in card.aspects], said)


@requires(Role.CURATOR)
@require_POST
def edit(request: Request, pk: int) -> HttpResponse:
    """Adds, moves or removes an aspect on the page. Only saving stores anything."""
    dataset, said = dataset_or_404(pk), posted(CardForm, request)
    aspects = edited(_aspects(request), said["action"])
    if said["action"] != "save":
        return _page(request, dataset, aspects, said)
    wanted = with_reasons(aspects, said["reasons"])
    try:
        card = set_scorecard(dataset=dataset, aspects=wanted, by=request.user, seen=said["seen"])
    except UserError as error:
        return _page(request, dataset, aspects, said, refusal=str(error))
    saved = card.version != said["seen"]
    messages.success(request, f"Saved as version {card.version}." if saved else "Nothing changed.")
    return redirect("dataset-scorecard", pk)


@requires(Role.CURATOR)
@require_POST
def preview(request: Request, pk: int) -> HttpResponse:
    dataset_or_404(pk)
    shown = _preview(_aspects(request), posted(CardForm, request)["reasons"])
    return render(request, "review/scorecards/_preview.html", shown)


def _aspects(request: Request) -> list[Fields]:
    rows = AspectForms(request.POST)
    if not rows.is_valid():
        raise UserError("That form is incomplete. Open the page again.")
    return [row.as_json() for row in rows if row.cleaned_data]


def _preview(aspects: list[Fields], reasons: list[str]) -> dict[str, Any]:
    try:
        return {"card": draft_card(with_reasons(aspects, reasons))}
    except UserError as error:
        return {"fault": str(error)}


def _page(
    request: Request, dataset: Dataset, aspects: list[Fields], said: Fields, refusal: str = ""
) -> HttpResponse:
    taken = {REASONS.name, *(aspect["name"] for aspect in aspects)}
    versions = dataset.scorecards.annotate(marked=Count("markings__result", distinct=True))
    context = {
        "dataset": dataset,
        "rows": AspectForms(initial=list(map(initial_of, aspects))),
        "form": CardForm(initial=said),
        "unsaved": bool(said["action"]),
        "added": said["action"].startswith("add"),
        "has_room": len(aspects) < MOST_ASPECTS - 1,
        "starters": [aspect for name, aspect in STARTERS.items() if name not in taken],
        "versions": versions.select_related("by").order_by("-version"),
        "refusal": refusal,
        **_preview(aspects, said["reasons"]),
    }
    return render(request, "review/scorecards/scorecard.html", context)
