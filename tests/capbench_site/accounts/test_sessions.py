from datetime import timedelta

from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone


def test_a_sign_in_from_djangos_own_store_and_back_end_still_counts(viewer, settings):
    ours = settings.SESSION_ENGINE
    settings.SESSION_ENGINE = "django.contrib.sessions.backends.db"
    client = Client()
    client.force_login(viewer, backend="django.contrib.auth.backends.ModelBackend")
    settings.SESSION_ENGINE = ours
    assert client.get("/").status_code == 200


def test_a_session_ends_at_its_time_and_with_its_account(viewer, reviewer, signed_in):
    expired = signed_in(viewer)
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    closed = signed_in(reviewer)
    assert closed.get("/").status_code == 200
    reviewer.is_active = False
    reviewer.save()
    assert [client.get("/").url for client in (expired, closed)] == ["/sign-in/?next=/"] * 2
