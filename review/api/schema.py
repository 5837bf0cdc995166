"""The OpenAPI schema, from what each operation declares."""

from functools import cache
from inspect import getdoc
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse

from review.api.errors import STATUSES, ErrorSerializer
from review.api.given import Given
from review.api.operations import KEY, LONGEST_KEY, Operation, has_body
from review.api.parsing import FORM, JSON

ROWS = {"type": "array", "items": {"type": "object"}}
KEY_HEADER = OpenApiParameter(
    KEY,
    {"type": "string", "maxLength": LONGEST_KEY},
    OpenApiParameter.HEADER,
    description="Sent again within a day with the same key, the request is not done again.",
)


class OperationSchema(AutoSchema):
    @property
    def asked(self) -> Operation:
        return self.view.operations[self.method]  # type: ignore[attr-defined]

    def get_operation_id(self) -> str:
        return self.asked.act.__name__

    def get_tags(self) -> list[str]:
        return [self.asked.act.__module__.rpartition(".")[2].replace("_", " ")]

    def get_summary(self) -> str:
        return (getdoc(self.asked.act) or "").partition("\n\n")[0].rstrip(".")

    def get_description(self) -> str:  # type: ignore[override]
        more = (getdoc(self.asked.act) or "").partition("\n\n")[2]
        return f"{more}\n\nLeast role: **{self.asked.role}**.".strip()

    def get_override_parameters(self) -> list[Any]:
        in_address = (
            [] if has_body(self.method) or self.asked.takes is Given else [self.asked.takes]
        )
        return [*in_address, KEY_HEADER] if self.asked.shown_by else in_address

    def get_request_serializer(self) -> Any:
        if not has_body(self.method) or self.asked.takes is Given:
            return None
        shapes = {JSON: self.asked.takes, FORM: self.asked.takes_file}
        return {kind: shape for kind, shape in shapes.items() if shape}

    def get_examples(self) -> list[OpenApiExample]:
        example = self.asked.takes.example
        return [OpenApiExample("Example", example, request_only=True)] if example else []

    def get_response_serializers(self) -> Any:
        asked = self.asked
        good: dict[Any, Any] = {
            (asked.status, kind.partition(";")[0]): OpenApiResponse(
                ROWS if kind == JSON else OpenApiTypes.BINARY, "The file."
            )
            for kind in asked.gives_file
        }
        done = "The job that will do it." if asked.status == 202 else "Done."
        bad = [400, 401, 403, 404, 409, 422, *((413, 415) if has_body(self.method) else ())]
        return (good or {asked.status: OpenApiResponse(asked.gives, done)}) | {
            status: OpenApiResponse(ErrorSerializer, STATUSES[status][1]) for status in sorted(bad)
        }


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "review.api.authentication.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def state_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """No body may hold an unknown field, and no address a NUL."""
    for name, shape in result["components"]["schemas"].items():
        if name.endswith("Request"):
            shape["additionalProperties"] = False
    for methods in result["paths"].values():
        for one in (one for each in methods.values() for one in each.get("parameters", ())):
            if one["in"] == "query" and "maxLength" in one["schema"]:
                one["schema"]["pattern"] = r"^[^\x00]*$"
    return result


@cache
def openapi() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)
