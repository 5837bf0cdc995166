import re

import pytest
from django.core import serializers
from django.core.management.base import CommandError
from django.test import Client

from capbench_site.accounts.membership import set_active, set_role
from capbench_site.trail.models import TrailEntry
from review.api.models import Token
from tests.making import command
from tests.review.api.calling import Api, refusal


def whoami(secret):
    return Client().get("/api/v1/", headers={"Authorization": f"Bearer {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_stops_when_revoked(viewer, signed_in):
    client = signed_in(viewer)
    made = client.post("/account/tokens/", {"name": "<b>CI</b>"})
    (secret,) = re.findall(r"capbench_\w{64}", made.text)
    assert "no-store" in made["Cache-Control"]
    assert whoami(secret).json() == {"username": "viewer", "role": "viewer"}
    stored = serializers.serialize("json", [*Token.objects.all(), *TrailEntry.objects.all()])
    later = client.get("/account/tokens/").text
    assert secret[-20:] not in stored + later
    assert "<b>CI" not in later
    assert "Never" not in later
    assert whoami(Token.objects.get().sha256).status_code == 401
    client.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert whoami(secret).status_code == 401
    assert [e.action for e in TrailEntry.objects.order_by("pk")] == [
        "token.issued",
        "token.revoked",
    ]


def test_only_an_administrator_sees_and_revokes_anothers_token(
    viewer, curator, administrator, signed_in
):
    api = Api(viewer)
    address = f"/account/tokens/{api.token.pk}/revoke/"
    assert address not in signed_in(curator).get("/account/tokens/").text
    assert signed_in(curator).post(address).status_code == 404
    assert address in signed_in(administrator).get("/account/tokens/").text
    signed_in(administrator).post(address)
    assert whoami(api.secret).status_code == 401


def test_a_token_follows_its_owners_role_and_stops_with_them(curator):
    api = Api(curator)
    assert api.get("jobs/")["results"] == []
    set_role(person=curator, role="reviewer", by=None)
    assert refusal(api.send("get", "jobs/")) == (403, "This needs the curator role.")
    set_active(person=curator, active=False, by=None)
    assert refusal(api.send("get", "runs/"))[0] == 401
    with pytest.raises(CommandError, match="deactivated"):
        command("token", "curator")


def test_a_session_opens_no_operation_and_a_token_no_page(administrator, signed_in, api):
    refused = signed_in(administrator).get("/api/v1/runs/")
    assert (refusal(refused)[0], refused["WWW-Authenticate"]) == (401, "Bearer")
    assert api.send("get", "http://testserver/account/tokens/").status_code == 302


def test_the_command_makes_lists_and_revokes(reviewer):
    made = command("token", "reviewer", "--name", "notebook")
    assert whoami(made["token"]).status_code == 200
    (listed,) = command("token", "reviewer", "--list")["tokens"]
    assert (listed["name"], listed["ending"]) == ("notebook", made["token"][-4:])
    command("token", "reviewer", "--revoke", made["id"])
    assert whoami(made["token"]).status_code == 401
    with pytest.raises(CommandError, match="no token"):
        command("token", "reviewer", "--revoke", 10**30)
