"""One line for each request, and no secret in any line."""

import logging
import os
import re
import time
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.encoding import escape_uri_path

log = logging.getLogger("capbench_site.requests")

HIDDEN = "[hidden]"
_SECRET_VARIABLE = re.compile(r"^CAPBENCH_(KEY|NOTIFY)_|_(KEY|TOKEN|SECRET|PASSWORD)$")
_BEFORE_A_SECRET = re.compile(
    r"(/join/\d+/)[\w-]+|(Bearer )[\w.~+/=-]+|(://[^/:@\s]*:)[^@\s]+(?=@)"
)

Handler = Callable[[HttpRequest], HttpResponse]


class Formatter(logging.Formatter):
    """It sees tracebacks too, where a library may quote a key or a database's address."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for name, value in os.environ.items():
            if _SECRET_VARIABLE.search(name) and len(value.strip()) >= 8:
                text = text.replace(value.strip(), HIDDEN)
        return _BEFORE_A_SECRET.sub(lambda found: "".join(found.groups("")) + HIDDEN, text)


def configuration(level: str) -> dict[str, Any]:
    """Libraries stay at WARNING whatever is asked: below it, they print prompts and headers."""
    ours = ("capbench_site", "datasets", "evaluation", "review")
    line = {"()": Formatter, "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s"}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"line": line},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            **{name: {"level": level} for name in ours},
            "django": {"handlers": [], "level": "WARNING"},
            "django.request": {"level": "ERROR"},  # the request's own line has its status
            "waitress.queue": {"level": "ERROR"},
        },
    }


def request_log(get_response: Handler) -> Handler:
    """The query is left out, since people search for the text of answers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.monotonic()
        response = get_response(request)
        route = request.resolver_match.url_name if request.resolver_match else ""
        polled = route in ("health", "job") and response.status_code == 200
        log.log(
            logging.DEBUG if polled else logging.INFO,
            "%s %s %s %.0fms person=%r address=%s",
            request.method,
            escape_uri_path(request.path),
            response.status_code,
            1000 * (time.monotonic() - began),
            _person(request),
            request.META.get("REMOTE_ADDR"),
        )
        return response

    return middleware


def _person(request: HttpRequest) -> str:
    """Only one who is already known: the log must not need the database."""
    user = getattr(request, "user", None)
    return getattr(getattr(user, "_wrapped", user), "username", "")
