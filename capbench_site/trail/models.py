import json
from typing import Any

from django.db import models


class TrailEntry(models.Model):
    """One change. It holds ids and hashes, never answers or notes: those can be erased."""

    number = models.PositiveBigIntegerField(primary_key=True)
    at = models.DateTimeField()
    actor = models.CharField(max_length=200)
    action = models.CharField(max_length=60)
    subject = models.CharField(max_length=60)  # such as "run:3"
    content = models.TextField()  # canonical JSON as text: a JSON column may respell it
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        indexes = [
            models.Index(fields=[name, "number"], name=f"trail_by_{name}")
            for name in ("actor", "action", "subject")
        ]

    @property
    def details(self) -> dict[str, Any]:
        return dict(json.loads(self.content))


class TrailHead(models.Model):
    """The one row that every writer locks, so that the chain never forks."""

    number = models.PositiveBigIntegerField(default=0)
    hash = models.CharField(max_length=64, default="")
