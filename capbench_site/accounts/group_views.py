"""The pages on which an administrator keeps groups."""

from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.forms import GroupForm
from capbench_site.accounts.groups import delete_group, save_group
from capbench_site.accounts.models import Group, Role
from capbench_site.web.forms import refusals_on


@requires(Role.ADMINISTRATOR)
@require_http_methods(["GET", "HEAD", "POST"])
def groups(request: Request, pk: int | None = None) -> HttpResponse:
    group = Group() if pk is None else get_object_or_404(Group, pk=pk)
    shown = {**vars(group), "members": group.members.all()} if group.pk else {}
    form = GroupForm(request.POST if request.method == "POST" else None, initial=shown)
    if form.is_valid():
        with refusals_on(form):
            save_group(group=group, **form.cleaned_data, by=request.user)
            messages.success(request, f"The group {group.name} is saved.")
            return redirect("groups")
    listed = Group.objects.order_by(Lower("name")).prefetch_related("members")
    context = {"groups": listed, "group": group, "form": form}
    return render(request, "site/accounts/groups.html", context)


@requires(Role.ADMINISTRATOR)
@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    delete_group(group=get_object_or_404(Group, pk=pk), by=request.user)
    return redirect("groups")
