"""Slowing down the guessing of passwords. The counts are in the database, for all servers.

A browser that has signed in before carries a signed cookie for that name, and is counted by itself.
So a stranger's failures never lock people out of the browsers that they use.
"""

import math
import secrets
from datetime import timedelta
from ipaddress import ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from capbench_site.accounts.models import SignInFailure
from capbench_site.core.errors import UserError
from capbench_site.core.wording import counted
from capbench_site.web.proxies import address_in

WINDOW = timedelta(minutes=15)
MOST_FOR_A_PAIR = 5  # a name from one address, or from one known browser
MOST_FOR_A_NAME = 50
MOST_FOR_AN_ADDRESS = 50
KNOWN_FOR = timedelta(days=365)


class Throttled(UserError):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = max(1, math.ceil(wait.total_seconds()))
        minutes = math.ceil(self.seconds / 60)
        super().__init__(f"Too many failed sign-ins. Try again in {counted(minutes, 'minute')}.")


class Attempt:
    """It counts as a failure from the start, so that guesses sent at once get no more turns."""

    def __init__(self, request: HttpRequest, name: str) -> None:
        self._name = _digest(name)
        browser = request.get_signed_cookie(_cookie(name), "", self._name, KNOWN_FOR)
        self._known = bool(browser)
        self._source = f"browser {browser}" if browser else _network(request)

    def begin(self) -> None:
        self._check(apart_from=0)  # first, so that a flood of refused attempts writes nothing
        SignInFailure.objects.filter(at__lte=timezone.now() - WINDOW).delete()
        own = SignInFailure.objects.create(name=self._name, source=self._source)
        try:
            self._check(apart_from=own.pk)
        except Throttled:
            own.delete()
            raise

    def succeed(self) -> None:
        SignInFailure.objects.filter(name=self._name, source=self._source).delete()

    def _check(self, *, apart_from: int) -> None:
        now = timezone.now()
        recent = SignInFailure.objects.filter(at__gt=now - WINDOW).exclude(pk=apart_from)
        counts = [(recent.filter(name=self._name, source=self._source), MOST_FOR_A_PAIR)]
        if not self._known:
            counts.append((recent.filter(name=self._name), MOST_FOR_A_NAME))
            counts.append((recent.filter(source=self._source), MOST_FOR_AN_ADDRESS))
        if full := [
            one.at for rows, most in counts for one in rows.order_by("-at")[most - 1 : most]
        ]:
            raise Throttled(max(full) + WINDOW - now)


def remember_browser(response: HttpResponse, name: str) -> None:
    response.set_signed_cookie(
        _cookie(name),
        secrets.token_hex(12),
        salt=_digest(name),
        max_age=KNOWN_FOR,
        path=reverse("sign-in"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def forgive(name: str) -> None:
    SignInFailure.objects.filter(name=_digest(name)).delete()


def _digest(name: str) -> str:
    """People do type their password in place of their name."""
    return salted_hmac("sign-in", name.casefold(), algorithm="sha256").hexdigest()


def _cookie(name: str) -> str:
    return f"known_{_digest(name)[:8]}"


def _network(request: HttpRequest) -> str:
    """One IPv6 subscriber has a whole /64."""
    address = address_in(request.META.get("REMOTE_ADDR", ""))
    if address and address.version == 6:
        return str(ip_network((int(address), 64), strict=False))
    return str(address)
