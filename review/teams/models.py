from django.conf import settings
from django.db import models
from django.db.models import Q

from evaluation.runs.models import Run


class ReviewPolicy(models.Model):
    """A run with no policy needs one review of each case."""

    MOST_REVIEWS = 9

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="review_policy")
    reviews = models.PositiveSmallIntegerField(default=1)
    share = models.FloatField(default=1.0)  # of the tasks; the others need one review

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="a_policy_asks_for_reviews",
                condition=Q(reviews__gte=1, share__gt=0, share__lte=1),
            )
        ]


class Assignment(models.Model):
    """Some of a run's cases, split evenly among people. Where two overlap, the newer holds."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="assignments")
    people = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="assignments")
    flag = models.CharField(max_length=60, default="")
    source = models.TextField(default="")
    category = models.TextField(default="")
