"""Shows a `UserError` that no view caught as a plain message, never as a server error."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from capbench_site.errors import UserError


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # PostgreSQL cannot compare text with a NUL in it.
        if "\x00" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponse("The address holds a NUL.", status=400, content_type="text/plain")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, UserError):
            return None
        if getattr(request, "htmx", False):
            return HttpResponse(str(error), status=400, content_type="text/plain; charset=utf-8")
        return render(request, "site/refused.html", {"reason": str(error)}, status=400)
