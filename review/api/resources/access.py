from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts.groups import find_group
from capbench_site.accounts.models import Role
from capbench_site.accounts.people import find_person
from datasets.access.granting import access_of, set_grant, set_restricted
from datasets.tasks.models import Dataset
from review.api.given import Given, Object
from review.api.operations import Call, operation
from review.api.shapes import AsIs

ROLES = "Each name with its role. Null takes their access away."


class AccessSerializer(AsIs):
    dataset = serializers.CharField()
    restricted = serializers.BooleanField()
    people = serializers.DictField(child=serializers.CharField())
    groups = serializers.DictField(child=serializers.CharField())


class AccessChange(Given):
    restricted = serializers.BooleanField(required=False)
    people = Object(child=serializers.CharField(allow_null=True), required=False, help_text=ROLES)
    groups = Object(child=serializers.CharField(allow_null=True), required=False, help_text=ROLES)

    example = {"restricted": True, "groups": {"support": "curator"}}


@operation(Role.ADMINISTRATOR, gives=AccessSerializer)
def get_access(call: Call, pk: int) -> dict[str, Any]:
    """Who may use a dataset."""
    return access_of(get_object_or_404(Dataset.published, pk=pk))


@operation(Role.ADMINISTRATOR, takes=AccessChange, gives=AccessSerializer)
@transaction.atomic
def change_access(call: Call, pk: int) -> dict[str, Any]:
    """Restrict or open a dataset, or give roles in it."""
    dataset = get_object_or_404(Dataset.published, pk=pk)
    for kind, find in (("people", find_person), ("groups", find_group)):
        for name, role in call.given.get(kind, {}).items():
            set_grant(dataset=dataset, to=find(name), role=role, by=call.user)
    if "restricted" in call.given:
        set_restricted(dataset=dataset, restricted=call.given["restricted"], by=call.user)
    return access_of(dataset)
