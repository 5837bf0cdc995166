from typing import Any

from django.conf import settings
from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from capbench_site.accounts import invitations, membership
from capbench_site.accounts.models import Role, User
from capbench_site.core.names import LONGEST_NAME
from review.api.given import Given, Text
from review.api.operations import Call, operation
from review.api.paging import Paged, page, page_of


class PersonSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    username = serializers.CharField()
    role = serializers.ChoiceField(Role.values)
    active = serializers.BooleanField(source="is_active")
    last_login = serializers.DateTimeField(allow_null=True)


class InvitationSerializer(serializers.Serializer):
    person = PersonSerializer()
    link = serializers.CharField(help_text="By which they choose a password. It is shown once.")


class Inviting(Given):
    name = Text(LONGEST_NAME)
    role = serializers.ChoiceField(Role.values, default=Role.REVIEWER.value)

    example = {"name": "reviewer-2", "role": "reviewer"}


class PersonChange(Given):
    role = serializers.ChoiceField(Role.values, required=False)
    active = serializers.BooleanField(required=False)


@operation(Role.ADMINISTRATOR, takes=Paged, gives=page_of(PersonSerializer))
def list_people(call: Call) -> dict[str, Any]:
    """List people."""
    return page(call, User.objects.all())


@operation(Role.ADMINISTRATOR, takes=Inviting, gives=InvitationSerializer, status=201)
def invite_person(call: Call) -> dict[str, Any]:
    """Add a person, and get their one-time link."""
    person, path = invitations.invite(**call.given, by=call.user)
    return {"person": person, "link": call.request.build_absolute_uri(settings.EXPOSURE.url + path)}


@operation(Role.ADMINISTRATOR, takes=PersonChange, gives=PersonSerializer)
@transaction.atomic
def change_person(call: Call, pk: int) -> User:
    """Give a person another role, or deactivate them."""
    person = get_object_or_404(User, pk=pk)
    if "role" in call.given:
        membership.set_role(person=person, role=call.given["role"], by=call.user)
    if "active" in call.given:
        membership.set_active(person=person, active=call.given["active"], by=call.user)
    return person
