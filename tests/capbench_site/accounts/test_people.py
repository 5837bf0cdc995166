import threading
from contextlib import suppress

import pytest
from django.db import connection
from django.test import Client

from capbench_site.accounts.invitations import invite, new_link
from capbench_site.accounts.membership import set_active, set_role
from capbench_site.accounts.models import User
from capbench_site.core.errors import UserError
from capbench_site.trail.models import TrailEntry
from tests.making import PASSWORD, person

CHOSEN = {"new_password1": "seven green kettles", "new_password2": "seven green kettles"}


def test_a_link_is_shown_once_and_works_once(administrator, signed_in):
    client, guest = signed_in(administrator), Client()
    page = client.post("/people/invite/", {"name": "نور", "role": "curator"}, follow=True)
    link = page.context["invitation"]["url"]
    assert link not in client.get("/people/").text
    weak = dict.fromkeys(CHOSEN, "short")
    assert "too short" in guest.post(link, weak).text
    assert guest.post(link, CHOSEN).status_code == 302
    assert "نور" in guest.get("/account/").text
    assert Client().post(link, CHOSEN).status_code == 400
    assert [entry.action for entry in TrailEntry.objects.order_by("number")] == [
        "person.added",
        "person.joined",
    ]


def test_a_link_ends_with_a_newer_one_with_deactivation_and_with_age(db, client, settings):
    guest, first = invite(name="guest", role="reviewer", by=None)
    second = new_link(person=guest, by=None)
    assert [client.get(link).status_code for link in (first, second)] == [400, 200]
    set_active(person=guest, active=False, by=None)
    set_active(person=guest, active=True, by=None)
    assert client.get(second).status_code == 400
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert client.get(new_link(person=guest, by=None)).status_code == 400


def test_a_name_that_is_taken_is_refused_beside_the_field(administrator, signed_in):
    sent = {"name": "ADMINISTRATOR", "role": "viewer"}
    assert "already someone" in signed_in(administrator).post("/people/invite/", sent).text


def test_a_change_of_role_and_deactivation_hold_at_once(administrator, reviewer, signed_in):
    client, theirs, url = signed_in(administrator), signed_in(reviewer), f"/people/{reviewer.pk}/"
    assert theirs.post(url, {"role": "administrator"}).status_code == 403
    assert "is no role" in client.post(url, {"role": "king"}, follow=True).text
    client.post(url, {"role": "viewer"})
    assert theirs.get("/review/").status_code == 403
    client.post(url, {"action": "deactivate"})
    assert theirs.get("/account/").url.startswith("/sign-in/")


@pytest.mark.parametrize(
    "sent", [{"role": "curator"}, {"action": "deactivate"}, {"action": "link"}]
)
def test_the_last_administrator_who_can_sign_in_stays(administrator, signed_in, sent):
    invite(name="not yet here", role="administrator", by=None)
    page = signed_in(administrator).post(f"/people/{administrator.pk}/", sent, follow=True)
    administrator.refresh_from_db()
    assert "notice error" in page.text
    assert administrator.is_administrator
    assert administrator.check_password(PASSWORD)


def test_of_two_administrators_who_demote_each_other_at_once_one_stays(transactional_db):
    pair, start = [person("administrator", name) for name in "ab"], threading.Barrier(2)

    def demote(who):
        connection.ensure_connection()
        start.wait()
        with suppress(UserError):
            set_role(person=who, role="viewer", by=None)
        connection.close()

    threads = [threading.Thread(target=demote, args=[who]) for who in pair]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert User.objects.filter(role="administrator").count() == 1


def test_changing_ones_password_needs_the_old_and_signs_out_other_browsers(viewer, signed_in):
    here, elsewhere = signed_in(viewer), signed_in(viewer)
    assert "incorrectly" in here.post("/account/", {"old_password": "a guess", **CHOSEN}).text
    here.post("/account/", {"old_password": PASSWORD, **CHOSEN})
    assert [client.get("/account/").status_code for client in (here, elsewhere)] == [200, 302]
    assert Client().login(username="viewer", password=CHOSEN["new_password1"])
