from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Group, Role, User
from capbench_site.trail.chain import subject_of
from capbench_site.web.forms import posted
from datasets.access import granting
from datasets.access.models import Grant
from datasets.access.rights import Rights
from datasets.tasks.models import Dataset


class RestrictionForm(forms.Form):
    restricted = forms.BooleanField(required=False)


class GrantForm(forms.Form):
    to = forms.ChoiceField(label="Who")
    role = forms.ChoiceField(choices=Grant.ROLES, initial=Role.REVIEWER, required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        kinds: dict[str, list[Any]] = {
            "Groups": list(Group.objects.order_by(Lower("name"))),
            "People": list(User.objects.order_by("-is_active", Lower("username"))),
        }
        self._known = {subject_of(one): one for some in kinds.values() for one in some}
        self.fields["to"].choices = [  # type: ignore[attr-defined]
            (label, [(subject_of(one), str(one)) for one in some])
            for label, some in kinds.items()
            if some
        ]

    def clean_to(self) -> User | Group:
        return self._known[self.cleaned_data["to"]]


@requires(Role.ADMINISTRATOR)
@require_safe
def access_page(request: Request, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.published, pk=pk)
    context = {
        "dataset": dataset,
        "restricted": granting.is_restricted(pk),
        "grants": granting.grants_of(dataset),
        "form": GrantForm(),
    }
    return render(request, "datasets/access/access.html", context)


@requires(Role.ADMINISTRATOR)
@require_POST
def restrict(request: Request, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.published, pk=pk)
    granting.set_restricted(dataset=dataset, **posted(RestrictionForm, request), by=request.user)
    return _back(request, pk)


@requires(Role.ADMINISTRATOR)
@require_POST
def grant(request: Request, pk: int) -> HttpResponse:
    dataset, given = get_object_or_404(Dataset.published, pk=pk), posted(GrantForm, request)
    granting.set_grant(dataset=dataset, to=given["to"], role=given["role"] or None, by=request.user)
    return _back(request, pk)


def _back(request: Request, pk: int) -> HttpResponse:
    """They may just have given up their own access."""
    if Rights(request.user).role_in(pk) == Role.ADMINISTRATOR:
        return redirect("dataset-access", pk)
    return redirect("datasets")
