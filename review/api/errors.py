"""Every failure has one shape: {"error": {"code", "message", "fields"}}."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpResponse, JsonResponse, UnreadablePostError
from rest_framework import exceptions, serializers

from capbench_site.core.errors import UserError
from capbench_site.web.error_pages import outage

log = logging.getLogger(__name__)

STATUSES = {
    400: ("invalid", "The request does not fit the schema."),
    401: ("unauthenticated", "There is no working token."),
    403: ("forbidden", "The token's owner lacks the role."),
    404: ("not_found", "It does not exist, or this role may not see it."),
    405: ("method_not_allowed", "The address does not take this method."),
    409: ("conflict", "It clashes with an earlier request, or is not ready yet."),
    413: ("too_large", "The body is past its limit."),
    415: ("unsupported_media_type", "The body is of another type."),
    422: ("refused", "It is well formed, but cannot be done."),
    500: ("server_error", "An error that the server's log explains."),
    503: ("unavailable", "The database does not answer."),
    507: ("disk_full", "The disk is full."),
}


class FaultSerializer(serializers.Serializer):
    code = serializers.ChoiceField([code for code, _ in STATUSES.values()])
    message = serializers.CharField()
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.CharField(), help_text="What is wrong with each field, by its path."
    )


class ErrorSerializer(serializers.Serializer):
    error = FaultSerializer()


class Conflict(exceptions.APIException):
    status_code = 409

    def __init__(self, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.wait = retry_after


class TooLarge(exceptions.APIException):
    status_code = 413


def failure(
    status: int, message: str = "", fields: Mapping[str, str] | None = None
) -> JsonResponse:
    code, usual = STATUSES[status]
    fault = {"code": code, "message": message or usual, "fields": fields or {}}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse({"error": fault}, status=status, headers=headers)


def answer(error: Exception, context: Any) -> HttpResponse:
    if isinstance(error, exceptions.ValidationError):
        fields = dict(_flattened(error.detail, ""))
        said = [f"{path}: {cause}" if path else cause for path, cause in fields.items()]
        return failure(400, " ".join(said[:5]), {p: cause for p, cause in fields.items() if p})
    if isinstance(error, exceptions.APIException):
        response = failure(error.status_code, str(error.detail))
        if wait := getattr(error, "wait", None):
            response["Retry-After"] = wait
        return response
    if isinstance(error, Http404):
        return failure(404)
    if isinstance(error, SuspiciousOperation | UnreadablePostError):
        return failure(400, "The request cannot be read, or has too many parts.")
    if isinstance(error, UserError):
        return failure(422, str(error))
    log.error("The API failed on %r", context["request"].path, exc_info=error)
    return outage(context["request"], error) or failure(500)


def _flattened(detail: Any, path: str) -> Iterator[tuple[str, str]]:
    """Paths look like `changes.0.kind`."""
    if isinstance(detail, list) and detail and all(isinstance(each, str) for each in detail):
        yield path, " ".join(detail)
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        step = "" if name == "non_field_errors" else str(name)
        yield from _flattened(inner, ".".join(filter(None, (path, step))))
