"""Every refusal and failure, as a page for a browser, text for htmx and JSON for the API."""

import sys

from django.conf import settings
from django.core import exceptions
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils import timezone

from capbench_site.core.failures import DISK_FULL, explain

API_PATH = "/api/v1/"
KINDS = {  # the API's code, and the page's title
    400: ("invalid", "That was not done"),
    403: ("forbidden", "Not allowed"),
    404: ("not_found", "Not found"),
    405: ("method_not_allowed", "Nothing to show here"),
    413: ("too_large", "Too large"),
    500: ("server_error", "Something went wrong"),
    503: ("unavailable", "Not available just now"),
    507: ("disk_full", "The disk is full"),
}


def refuse(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    code, title = KINDS[status]
    if request.path_info.startswith(API_PATH):
        error = {"code": code, "message": reason, "fields": {}}
        return JsonResponse({"error": error}, status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(reason, status=status, content_type="text/plain; charset=utf-8")
    context = {"status": status, "title": title, "reason": reason, "at": timezone.now()}
    # The menu needs the database, which may be what failed.
    menu = status < 500 and hasattr(request, "may_open")
    page = render_to_string("site/refused.html", context, request if menu else None)
    return HttpResponse(page, status=status)


def outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """For a failure that is no bug. The details name hosts and paths, so they go to the log."""
    if error and explain(error) == DISK_FULL:
        return refuse(request, 507, DISK_FULL)
    if isinstance(error, OperationalError | InterfaceError):
        return refuse(request, 503, "The database does not answer. Try again in a moment.")
    return None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, exceptions.DisallowedHost):
        reason = "CapBench does not know this address. Name it in CAPBENCH_URL, and start it again."
        return refuse(request, 400, reason)
    if isinstance(exception, exceptions.RequestDataTooBig):
        limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MB"
        return refuse(request, 413, f"A form takes up to {limit}, files apart.")
    if isinstance(exception, exceptions.TooManyFilesSent):
        limit = f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES} files"
        return refuse(request, 413, f"No upload takes more than {limit}.")
    if isinstance(exception, exceptions.TooManyFieldsSent):
        limit = f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields"
        return refuse(request, 413, f"A form takes up to {limit}.")
    return refuse(request, 400, "The request could not be read.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 403, str(exception) or "Your role does not allow this.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(
        request,
        403,
        "This form is out of date, or came from another site, so nothing was changed. "
        "Reload its page and try again. Cookies must be on.",
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = "There is nothing at this address. It may be mistyped, or what it named was erased."
    return refuse(request, 404, reason)


def server_error(request: HttpRequest) -> HttpResponse:
    reason = "This is a fault in CapBench, and the server's log has the details."
    return outage(request, sys.exception()) or refuse(request, 500, reason)
