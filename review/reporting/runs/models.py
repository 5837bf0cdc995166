from django.db import models

from evaluation.scores.models import Scoring


class Spread(models.Model):
    """What only a pass over a scoring's scores can tell. It is made once, so no page makes one."""

    scoring = models.OneToOneField(Scoring, models.CASCADE, primary_key=True, related_name="+")
    bands = models.JSONField()  # for the score and each metric, ten counts from 0 to 1
    uncalibrated = models.PositiveIntegerField()  # results whose reference is a passage
    would_differ = models.PositiveIntegerField()  # short_answer_qa verdicts, under calibrated_qa
    columns = models.JSONField(null=True)  # those worth slicing by; null where 0.1.0 made it
    mix = models.JSONField()  # the dataset's, where the run is a balanced sample of it
