"""From a request's address or body to checked values."""

import json
from typing import Any

from django.utils.datastructures import MultiValueDict
from rest_framework import serializers
from rest_framework.exceptions import ParseError, UnsupportedMediaType
from rest_framework.request import Request

from datasets.uploads.receiving import MOST_BYTES
from review.api.errors import TooLarge
from review.api.given import Given

JSON, FORM = "application/json", "multipart/form-data"
MOST_JSON_BYTES = 2 << 20
MOST_ROWS_BYTES = 20 << 20  # parsed in memory; a file is not


def from_address(request: Request, shape: type[Given]) -> dict[str, Any]:
    return _from_text(request.query_params, shape)


def from_body(request: Request, shape: type[Given], form: type[Given] | None) -> dict[str, Any]:
    """`form` is the shape of an upload that comes as a file."""
    from_address(request, Given)
    kind = request.content_type.partition(";")[0].strip().lower()
    if form and kind == FORM:
        _check_size(request, MOST_BYTES, "Compress the file with gzip, or split it.")
        return _from_text(request.data, form)  # type: ignore[arg-type]
    if request.stream is None:
        return _checked(shape(data={}))
    if kind != JSON:
        raise UnsupportedMediaType(kind, f"Send {JSON}{f' or {FORM}' if form else ''}.")
    if form:
        _check_size(request, MOST_ROWS_BYTES, "Send the rows as a file.")
    else:
        _check_size(request, MOST_JSON_BYTES, "Send less at a time.")
    try:
        data = json.loads(request.stream.read())
    except (ValueError, RecursionError) as error:
        raise ParseError(f"The body is not JSON: {error}.") from None
    if not isinstance(data, dict):
        raise ParseError("The body must be a JSON object.")
    return _checked(shape(data=data))


def _check_size(request: Request, most: int, advice: str) -> None:
    if request.stream is not None and int(request.META["CONTENT_LENGTH"]) > most:
        raise TooLarge(f"The body is larger than the limit of {most >> 20:,} MB. {advice}")


def _from_text(sent: MultiValueDict[str, Any], shape: type[Given]) -> dict[str, Any]:
    lists = {name for name, f in shape().fields.items() if isinstance(f, serializers.ListField)}
    if twice := [name for name, values in sent.lists() if len(values) > 1 and name not in lists]:
        raise serializers.ValidationError({name: ["Give it once."] for name in twice})
    data = {name: values if name in lists else values[0] for name, values in sent.lists()}
    return _checked(shape(data=data, context={"as_text": True}))


def _checked(given: Given) -> dict[str, Any]:
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)
