from django.db import models

from evaluation.runs.models import Result


class SearchWords(models.Model):
    """A result's words, folded. A migration puts each database's own full-text index on them.

    SQLite drops that index's triggers if a later migration rebuilds this table.
    """

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="search")
    words = models.TextField()  # the run's mark, then each distinct word after a space
