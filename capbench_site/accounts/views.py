"""The people page, the page behind a one-time link, and one's own account."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from capbench_site.accounts import invitations, membership, throttle
from capbench_site.accounts.access import Request, public, requires
from capbench_site.accounts.forms import ChangePasswordForm, InviteForm, JoinForm, PersonChangeForm
from capbench_site.accounts.models import Role, User
from capbench_site.core.errors import UserError
from capbench_site.web.forms import posted

page_with_form = require_http_methods(["GET", "HEAD", "POST"])


def _people_page(request: Request, form: InviteForm) -> HttpResponse:
    context = {
        "people": User.objects.order_by("-is_active", Lower("username")),
        "roles": Role.choices,
        "form": form,
        "invitation": request.session.pop("invitation", None),
        "days": timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT).days,
        "on_loopback": not settings.EXPOSURE.url
        and request.get_host().startswith(("localhost", "127.", "[::1]")),
        "single_sign_on": bool(settings.EXPOSURE.sso_header),
    }
    return render(request, "site/accounts/people.html", context)


def _show_once(request: Request, person: User, path: str) -> HttpResponse:
    url = request.build_absolute_uri(settings.EXPOSURE.url + path)
    request.session["invitation"] = {"name": person.username, "url": url}
    return redirect("people")


@requires(Role.ADMINISTRATOR)
@require_safe
@never_cache
def people(request: Request) -> HttpResponse:
    return _people_page(request, InviteForm())


@requires(Role.ADMINISTRATOR)
@require_POST
def invite(request: Request) -> HttpResponse:
    form = InviteForm(request.POST)
    if form.is_valid():
        try:
            return _show_once(request, *invitations.invite(**form.cleaned_data, by=request.user))
        except UserError as error:
            form.add_error("name", str(error))
    return _people_page(request, form)


@requires(Role.ADMINISTRATOR)
@require_POST
def change(request: Request, pk: int) -> HttpResponse:
    person, by = get_object_or_404(User, pk=pk), request.user
    given = posted(PersonChangeForm, request)
    action = given["action"]
    try:
        if action == "link":
            return _show_once(request, person, invitations.new_link(person=person, by=by))
        if action in ("deactivate", "reactivate"):
            membership.set_active(person=person, active=action == "reactivate", by=by)
            messages.success(request, f"{person.username} is {action}d.")
        else:
            membership.set_role(person=person, role=given["role"], by=by)
            messages.success(request, f"{person.username} now has the {person.role} role.")
    except UserError as error:
        messages.error(request, str(error))
    by.refresh_from_db()
    return redirect("people" if by.is_administrator else "runs")


@public
@page_with_form
@never_cache
def join(request: Request, pk: int, token: str) -> HttpResponse:
    person = invitations.invited(pk, token)
    form = JoinForm(person, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "site/accounts/join.html", {"person": person, "form": form})
    password = form.cleaned_data["new_password1"]
    person = invitations.accept(person_pk=pk, token=token, password=password)
    login(request, person, backend=settings.AUTHENTICATION_BACKENDS[0])
    response = redirect("review" if person.role in (Role.GUEST, Role.REVIEWER) else "runs")
    throttle.remember_browser(response, person.username)
    return response


@requires(Role.VIEWER)
@page_with_form
def account(request: Request) -> HttpResponse:
    form = ChangePasswordForm(request.user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "site/accounts/account.html", {"form": form})
    invitations.change_password(person=request.user, password=form.cleaned_data["new_password1"])
    update_session_auth_hash(request, request.user)
    messages.success(request, "Your password is changed. Other browsers must sign in again.")
    return redirect("account")
