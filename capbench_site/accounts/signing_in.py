"""The sign-in page."""

import logging
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.http import HttpResponse

from capbench_site.accounts import throttle
from capbench_site.accounts.models import User

log = logging.getLogger(__name__)


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Capitals count.",
    }
    wait = 0

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username")
        if not (self.request and name and self.cleaned_data.get("password")):
            return self.cleaned_data
        attempt, address = throttle.Attempt(self.request, name), self.request.META["REMOTE_ADDR"]
        try:
            attempt.begin()
            cleaned = super().clean()
        except throttle.Throttled as refusal:
            log.warning("Sign-in throttled: person=%r address=%s", _if_known(name), address)
            self.wait = refusal.seconds
            raise ValidationError(str(refusal)) from None
        except ValidationError:
            log.warning("Sign-in failed: person=%r address=%s", _if_known(name), address)
            raise
        attempt.succeed()
        log.info("Signed in: person=%r address=%s", name, address)
        return cleaned


def _if_known(name: str) -> str:
    """A name that is nobody's may be a password in the wrong box."""
    return name if User.objects.filter(username=name).exists() else "(unknown)"


class SignIn(LoginView):
    template_name = "site/sign_in.html"
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        throttle.remember_browser(response, form.cleaned_data["username"])
        return response

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.wait:
            response.status_code, response["Retry-After"] = 429, form.wait
        return response
