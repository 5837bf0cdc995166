"""An operation is a plain function. What it declares is both enforced and put in the schema."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.http import Http404, HttpResponseBase
from django.urls import URLPattern, path
from rest_framework.exceptions import PermissionDenied, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from capbench_site.accounts.access import public
from capbench_site.accounts.models import Role, User
from capbench_site.core.canonical import digest
from capbench_site.core.sight import Sight, set_sight
from capbench_site.files import store
from capbench_site.files.models import StoredFile
from datasets.access.rights import Rights
from review.api import parsing, replies, uploads
from review.api.given import LARGEST_ID, Given
from review.api.models import Token

ROOT = "api/v1/"
KEY, REPLAYED = "Idempotency-Key", "Idempotent-Replayed"
LONGEST_KEY = 255


@dataclass(frozen=True)
class Call:
    """What an operation is handed."""

    request: Request
    user: User
    given: dict[str, Any]
    file: StoredFile | None = None


@dataclass(frozen=True)
class Operation:
    act: Callable[..., Any]
    role: Role
    takes: type[Given] = Given  # from the body of a POST or PATCH, else from the address
    takes_file: type[Given] | None = None
    gives: type[Serializer] | None = None
    gives_file: tuple[str, ...] = ()  # content types
    status: int = 200
    # With this, the operation takes an Idempotency-Key. `act` returns only an id or a count,
    # which is all that is stored, and this makes the reply from it each time.
    shown_by: Callable[[User, Any], Any] | None = None


def operation(role: Role, **declared: Any) -> Callable[[Callable[..., Any]], Operation]:
    return lambda act: Operation(act, role, **declared)


def has_body(method: str) -> bool:
    return method.upper() in ("POST", "PATCH")


class Resource(APIView):
    operations: dict[str, Operation]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if asked := self.operations.get(str(request.method)):
            set_sight(_sight_for(request, asked))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A download is asked for with its own Accept, and its errors are still JSON."""
        return super().perform_content_negotiation(request, force=True)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, "Cache-Control": "no-store"}

    def perform(self, request: Request, **place: Any) -> HttpResponseBase:
        asked = self.operations[str(request.method)]
        if any(isinstance(part, int) and part > LARGEST_ID for part in place.values()):
            raise Http404
        if has_body(str(request.method)):
            given = parsing.from_body(request, asked.takes, asked.takes_file)
        else:
            given = parsing.from_address(request, asked.takes)
        call, replayed = Call(request, request.user, given), False  # type: ignore[arg-type]
        if asked.shown_by:
            number, replayed = _write(asked, call, place)
            found = asked.shown_by(call.user, number)
        else:
            found = asked.act(call, **place)
        if isinstance(found, HttpResponseBase):
            return found
        content = asked.gives(found, context={"user": call.user}).data if asked.gives else None
        return Response(content, asked.status, headers={REPLAYED: "true"} if replayed else None)


def _sight_for(request: Any, asked: Operation) -> Sight:
    token: Token = request.auth
    if token.read_only and request.method != "GET":
        raise PermissionDenied("This token can only read.")
    rights = Rights(token.person, token.datasets)
    if sight := rights.sight_for(request.resolver_match, asked.role, request.query_params):
        return sight
    raise PermissionDenied(f"This needs the {asked.role} role.")


def _write(asked: Operation, call: Call, place: dict[str, Any]) -> tuple[int | None, bool]:
    key = call.request.headers.get(KEY, "")
    if len(key) > LONGEST_KEY:
        raise ValidationError({KEY: [f"Use at most {LONGEST_KEY} characters."]})
    # Stored first, since a large file must not be written inside the key's transaction.
    file = uploads.keep(call.given, by=call.user) if asked.takes_file else None
    call, used = replace(call, file=file), False
    try:
        number, replayed = _act(asked, call, place, key)
        used = not replayed
    finally:
        if file and not used:
            store.discard(file)
    return number, replayed


def _act(asked: Operation, call: Call, place: dict[str, Any], key: str) -> tuple[int | None, bool]:
    if not key:
        return asked.act(call, **place), False
    sent = [call.request.method, call.request.path, call.given, call.file and call.file.sha256]
    return replies.once(
        lambda: asked.act(call, **place), by=call.user, key=key, request=digest(sent)
    )


def route(address: str, name: str, **methods: Operation) -> URLPattern:
    """The view checks a token by itself, against the roles that `api_roles` shows."""
    operations = {method.upper(): asked for method, asked in methods.items()}
    members = {"operations": operations, "http_method_names": list(methods)}
    resource: Any = type(name, (Resource,), members | dict.fromkeys(methods, Resource.perform))
    view = public(resource.as_view())
    view.api_roles = {method: asked.role for method, asked in operations.items()}
    return path(ROOT + address, view, name=f"api-{name}")
