"""Pages that start after a key, so the last of a million rows costs what the first does."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.utils.urls import replace_query_param

from review.api.given import MOST_AT_ONCE, Given, Id
from review.api.operations import Call


class Paged(Given):
    limit = serializers.IntegerField(min_value=1, max_value=MOST_AT_ONCE, default=100)
    after = Id(min_value=0, required=False, help_text="Where the page starts. `next` sets it.")


@cache
def page_of(row: type[serializers.Serializer]) -> type[serializers.Serializer]:
    members = {
        "results": row(many=True),
        "next": serializers.CharField(allow_null=True, help_text="The next page's address."),
    }
    name = row.__name__.replace("Serializer", "PageSerializer")
    return type(name, (serializers.Serializer,), members)


def page(call: Call, rows: QuerySet[Any], key: str = "pk") -> dict[str, Any]:
    """`key` is unique among the rows, and orders them."""
    if "after" in call.given:
        rows = rows.filter(**{f"{key}__gt": call.given["after"]})
    found = list(rows.order_by(key)[: call.given["limit"] + 1])
    keys = [getattr(row, key) for row in found]
    return {"results": found[: call.given["limit"]], "next": next_address(call, keys)}


def next_address(call: Call, keys: Sequence[int]) -> str | None:
    """`keys` are the page's, and one more where there is another page."""
    limit = call.given["limit"]
    if len(keys) <= limit:
        return None
    return replace_query_param(call.request.build_absolute_uri(), "after", keys[limit - 1])


def narrowed(call: Call, rows: QuerySet[Any], *names: str, **lookups: str) -> QuerySet[Any]:
    """Filter by those of the parameters that were given. `lookups`: parameter -> lookup."""
    lookups |= {name: name for name in names}
    return rows.filter(**{lookups[n]: value for n, value in call.given.items() if n in lookups})
