"""Servers with separate homes must accept each other's sessions."""

import os

from django.conf import settings

from capbench_site.signing.models import SharedSecret


def share_secret_key() -> None:
    """The first home to reach a shared database gives its key to all the others."""
    if os.environ.get("DATABASE_URL") and not os.environ.get("CAPBENCH_SECRET_KEY"):
        shared, _ = SharedSecret.objects.get_or_create(pk=1, defaults={"key": settings.SECRET_KEY})
        settings.SECRET_KEY = shared.key
