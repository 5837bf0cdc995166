from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """It acts as its person, in whichever role they have now. The secret is never stored."""

    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=200)
    sha256 = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # to tell which one a script holds
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    read_only = models.BooleanField(default=False, db_default=False)
    datasets = models.JSONField(null=True)  # the primary keys that it is limited to

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Reply(models.Model):
    """What a request with an Idempotency-Key came to. It has no text that could need erasing."""

    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    key = models.CharField(max_length=64)  # hashed, as is the request
    request = models.CharField(max_length=64)
    number = models.BigIntegerField(null=True)  # the id of what it made, or a count
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["by", "key"], name="one_reply_a_key")]
