from django.db import models

from capbench_site.files.models import StoredFile
from evaluation.runs.models import Run


class PreparedReport(models.Model):
    """An unsigned report that waits to be downloaded. It goes when its temporary file does."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="prepared_reports")
    file = models.OneToOneField(StoredFile, models.CASCADE, related_name="+")
