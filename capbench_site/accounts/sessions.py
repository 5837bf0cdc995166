"""Django's sessions and sign-in, with the two queries that every request makes prepared."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from capbench_site.accounts.models import User
from capbench_site.core.prepared import prepared


class SessionStore(db.SessionStore):  # its name is part of each session's signature
    def load(self) -> dict[str, Any]:
        found = _session(self.session_key, timezone.now())
        session = self.decode(found[0]) if found else super().load()
        if BACKEND_SESSION_KEY in session:  # a session from before an upgrade may name Django's own
            session[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
        return session


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(filter(self.user_can_authenticate, _person(user_id)), None)


@prepared
def _session(key: str | None, now: datetime) -> QuerySet[Session, str]:
    sessions = Session.objects.filter(session_key=key, expire_date__gt=now)
    return sessions.values_list("session_data", flat=True)


@prepared
def _person(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk)
