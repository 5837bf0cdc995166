"""Shows a `UserError` that no view caught as a plain message, never as a server error."""

import logging

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from capbench_site.core.errors import UserError
from capbench_site.web.error_pages import outage, refuse

log = logging.getLogger("capbench_site.refusals")  # the name that operators filter on


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # PostgreSQL cannot compare text with a NUL in it.
        if "\x00" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refuse(request, 400, "The address holds a NUL.")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UserError):
            return refuse(request, 400, str(error))
        if response := outage(request, error):
            log.error("%s failed: %s", request.get_full_path().partition("?")[0], error)
        return response

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code != 405 or response.content:
            return response
        page = refuse(request, 405, f"This address does not take a {request.method} request.")
        page["Allow"] = response.get("Allow", "")
        return page
