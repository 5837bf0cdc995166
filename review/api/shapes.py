"""Parts that several replies share."""

from typing import Any

from rest_framework import serializers

from capbench_site.accounts.models import User


class AsIs(serializers.Serializer):
    """Describes what a service already gives as plain JSON, and passes all of it on."""

    def to_representation(self, instance: Any) -> Any:
        return instance


class CountSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="How many it changed.")


def show_count(user: User, count: int) -> dict[str, int]:
    return {"count": count}


def person(source: str = "by") -> Any:
    return serializers.CharField(source=f"{source}.username", allow_null=True)


def texts(**options: Any) -> Any:
    return serializers.ListField(child=serializers.CharField(), **options)


def figure(**options: Any) -> Any:
    return serializers.FloatField(allow_null=True, **options)
