"""Signing in whoever a trusted proxy names in a header."""

import logging
from contextlib import suppress

from django.conf import settings
from django.contrib import auth
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from capbench_site.accounts.groups import follow_the_proxy
from capbench_site.accounts.models import User
from capbench_site.accounts.people import add_person
from capbench_site.config.exposure import HEALTH_PATH
from capbench_site.core.errors import UserError
from capbench_site.core.names import clean_name
from capbench_site.web.error_pages import API_PATH, refuse
from capbench_site.web.proxies import VIA_PROXY

log = logging.getLogger(__name__)

NAMED = "single_sign_on"  # the session's copy of the header


class SingleSignOnMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        header = settings.EXPOSURE.sso_header
        if not header or request.path_info.startswith((API_PATH, HEALTH_PATH)):
            return None
        named, address = request.headers.get(header, "").strip(), request.META.get("REMOTE_ADDR")
        if named and not request.META.get(VIA_PROXY):
            log.warning("Ignored %s from %s, which is no trusted proxy.", header, address)
            named = ""
        if request.user.is_authenticated:
            if request.session.get(NAMED, "") == named:
                if named:
                    _follow_groups(request, request.user)
                return None
            auth.logout(request)
        if not named:
            return None
        try:
            person = _person(named)
        except UserError as error:
            log.warning("Single sign-on refused: address=%s %s", address, error)
            return refuse(request, 403, str(error))
        auth.login(request, person, backend=settings.AUTHENTICATION_BACKENDS[0])
        request.session[NAMED] = named
        request.session["sign_out_url"] = settings.EXPOSURE.sso_sign_out
        log.info("Signed in by the proxy: person=%r address=%s", person.username, address)
        _follow_groups(request, person)
        return None


def _follow_groups(request: HttpRequest, person: User) -> None:
    if header := settings.EXPOSURE.sso_groups_header:
        named = _decoded(request.headers.get(header, "")).split(",")
        follow_the_proxy(person, [name.strip() for name in named])


def _decoded(header: str) -> str:
    try:
        return header.encode("latin-1").decode()
    except UnicodeError:
        return header


def _person(named: str) -> User:
    if "," in named:  # two headers are joined so: the proxy added its own to the client's
        raise UserError("The proxy sent more than one name.")
    named = _decoded(named)
    name, role = User.normalize_username(clean_name(named, "person")), settings.EXPOSURE.sso_role
    known = User.objects.filter(username__iexact=name)
    if role != "none" and not known.exists():
        with suppress(UserError, IntegrityError):  # another request may be first
            add_person(name=name, role=role, password=None, by=None, themselves=True)
    person = known.first()
    if person is None or not person.is_active:
        raise UserError(f"{name} has no active account here. Ask an administrator for one.")
    return person
