"""Files between their upload and their import. They go once imported, or when they expire."""

from django.conf import settings as django_settings
from django.db import models
from django.urls import reverse

from capbench_site.files.models import StoredFile
from capbench_site.jobs.models import Job


class Upload(models.Model):
    kind = models.CharField(max_length=20)
    settings = models.JSONField(default=dict)  # of the kind's form
    by = models.ForeignKey(django_settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the last
    outcome = models.JSONField(null=True)  # set once imported
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.pk])


class UploadedFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    stored = models.OneToOneField(StoredFile, models.CASCADE, related_name="+")
    options = models.JSONField(default=dict)  # how to read it
    preview = models.JSONField(null=True)  # null until it has been read that way
    refused = models.JSONField(default=list)  # bad rows that only the import could find
