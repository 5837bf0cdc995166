from django.db import models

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
