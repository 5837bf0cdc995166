from django.db.models import F
from django.test import Client

from capbench_site.accounts import throttle
from capbench_site.accounts.models import SignInFailure
from capbench_site.accounts.people import new_password, reset_password
from tests.making import PASSWORD


def sign_in(name, password, address="192.0.2.1", browser=None):
    fields = {"username": name, "password": password}
    return (browser or Client()).post("/sign-in/", fields, REMOTE_ADDR=address)


def fail(times, name="reviewer", **where):
    for _ in range(times):
        assert sign_in(name, "a wrong guess", **where).status_code == 200


def test_five_failures_stop_even_the_right_password_until_they_have_aged(reviewer):
    fail(5)
    refused = sign_in("reviewer", PASSWORD)
    assert refused.status_code == 429
    assert "Try again in 15 minutes" in refused.text
    assert 0 < int(refused["Retry-After"]) <= 900
    assert SignInFailure.objects.count() == 5  # being refused does not lengthen the wait
    assert sign_in("reviewer", PASSWORD, "192.0.2.2").status_code == 302

    SignInFailure.objects.update(at=F("at") - throttle.WINDOW)
    assert sign_in("reviewer", PASSWORD).status_code == 302
    assert not SignInFailure.objects.exists()


def test_an_unknown_name_is_throttled_alike_and_is_neither_stored_nor_logged(reviewer, caplog):
    fail(5, "my secret password")
    assert sign_in("My Secret Password", "x").status_code == 429
    fail(1)
    assert "secret" not in f"{caplog.text} {list(SignInFailure.objects.values())}".lower()
    assert "Sign-in failed: person='reviewer' address=192.0.2.1" in caplog.text
    assert "a wrong guess" not in caplog.text


def test_a_stranger_cannot_lock_out_a_browser_that_has_signed_in_before(reviewer, curator):
    own = Client()
    sign_in("reviewer", PASSWORD, browser=own)
    own.post("/sign-out/")
    for number in range(10):
        fail(5, address=f"198.51.100.{number}")
        fail(5, f"name-{number}")
    assert sign_in("reviewer", PASSWORD, "203.0.113.9").status_code == 429  # by name
    assert sign_in("curator", PASSWORD).status_code == 429  # by address
    assert sign_in("curator", PASSWORD, browser=own).status_code == 429  # known for one name only
    assert sign_in("reviewer", PASSWORD, browser=own).status_code == 302

    fail(5, browser=own)
    assert sign_in("reviewer", PASSWORD, "203.0.113.9", own).status_code == 429


def test_one_ipv6_subscriber_is_one_address(reviewer):
    for number in range(5):
        fail(1, address=f"2001:db8::{number}")
    assert sign_in("reviewer", PASSWORD, "2001:db8::ff").status_code == 429


def test_a_reset_password_works_at_once_and_is_easy_to_copy(reviewer):
    fail(5)
    assert sign_in("reviewer", reset_password(person=reviewer, by=None)).status_code == 302
    assert all(new_password().isalnum() for _ in range(200))
