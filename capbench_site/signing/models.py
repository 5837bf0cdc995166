from django.db import models


class SharedSecret(models.Model):
    """One row: the secret key of every server and worker that uses this database."""

    key = models.TextField()
