from django.db import models

from evaluation.runs.models import Result


class SearchWords(models.Model):
    """A result's words, under the index of `datasets.search.fulltext`."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="search")
    words = models.TextField()  # the run's mark, then each distinct word after a space


def run_mark(run_pk: int) -> str:
    """So that the index itself narrows a search to one run."""
    return f"§{run_pk}"
