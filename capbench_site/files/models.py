from django.conf import settings
from django.db import models


class StoredFile(models.Model):
    """A file kept in the database, since servers and workers share no disk."""

    name = models.TextField()
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, default="")  # empty until the file is whole
    temporary = models.BooleanField(default=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class FilePiece(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "number"], name="one_piece")]
