from django.db import models
from django.utils import timezone

DEFAULT_ENDPOINT = "default"


class Endpoint(models.Model):
    """Where models answer. It holds the name of its key's variable, and never the key."""

    name = models.CharField(max_length=150, unique=True)
    base_url = models.CharField(max_length=500)
    key_variable = models.CharField(max_length=100, blank=True)  # empty: it needs no key

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_default(self) -> bool:
        """The environment's endpoint, which has no row."""
        return self.name == DEFAULT_ENDPOINT


class StoredReply(models.Model):
    key = models.CharField(max_length=64, db_index=True)  # of the model and the whole prompt
    text = models.TextField(null=True)  # noqa: DJ001 (null is no text; "" an empty one)
    status = models.CharField(max_length=10)
    finish_reason = models.TextField()
    answered = models.BooleanField()  # else the call failed, and may be made again
    reused = models.BooleanField()  # a copy of an earlier reply, which cost nothing
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)
    max_tokens = models.PositiveBigIntegerField(default=0, db_default=0)  # the limit that it had
    failure = models.TextField()  # why nothing could be read; empty where something was
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
