from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from capbench_site.accounts.access import Request, requires
from capbench_site.accounts.models import Role
from capbench_site.core.names import LONGEST_NAME
from capbench_site.web.forms import refusals_on
from capbench_site.web.paging import page_of
from review.reporting.notices import destinations, sending
from review.reporting.notices.models import Destination, Event, Notice


class DestinationForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="A name in use changes that one.")
    variable = forms.CharField(
        label="Name of the address’s variable", help_text=f"Such as {destinations.PREFIX}SLACK."
    )
    events = forms.MultipleChoiceField(
        label="Tell it when",
        choices=Event.choices,
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
    )


@requires(Role.ADMINISTRATOR)
@require_safe
def page(request: Request) -> HttpResponse:
    return _page(request, DestinationForm())


def _page(request: Request, form: DestinationForm) -> HttpResponse:
    notices = Notice.objects.select_related("destination", "job").order_by("-pk")
    context = {
        "form": form,
        "lines": [(one, bool(destinations.address_of(one))) for one in Destination.objects.all()],
        "failed": notices.exclude(error="").count(),
        "page": page_of(request, notices, size=25),
        "has_address": bool(settings.EXPOSURE.url),
    }
    return render(request, "review/notices/notices.html", context)


@requires(Role.ADMINISTRATOR)
@require_POST
def add(request: Request) -> HttpResponse:
    form = DestinationForm(typed := request.POST.copy())
    if form.is_valid():
        with refusals_on(form):
            destination = destinations.set_destination(**form.cleaned_data, by=request.user)
            messages.success(request, f"Notices go to {destination}.")
            return redirect("notices")
    if not form.cleaned_data.get("variable", "").isidentifier():
        typed["variable"] = ""  # it may be the address itself
    return _page(request, form)


@requires(Role.ADMINISTRATOR)
@require_POST
def try_out(request: Request, pk: int) -> HttpResponse:
    return redirect("job", sending.try_destination(get_object_or_404(Destination, pk=pk)).pk)


@requires(Role.ADMINISTRATOR)
@require_POST
def remove(request: Request, pk: int) -> HttpResponse:
    destination = get_object_or_404(Destination, pk=pk)
    destinations.remove_destination(destination=destination, by=request.user)
    messages.success(request, f"No more notices go to {destination}.")
    return redirect("notices")


@requires(Role.ADMINISTRATOR)
@require_POST
def send_again(request: Request, pk: int) -> HttpResponse:
    return redirect("job", sending.queue(get_object_or_404(Notice, pk=pk)).pk)
