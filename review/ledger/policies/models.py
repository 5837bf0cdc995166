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


class Policy(models.Model):
    """When a judge's rulings stand for a run. A run with no row has the defaults."""

    class Stand(models.TextChoices):
        ADVICE = "advice", "Never: they are advice"
        CONFIDENT = "confident", "When the judge is confident"
        VERIFIED = "verified", "Once the judge is verified"

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="+")
    stand = models.CharField(max_length=10, choices=Stand, default=Stand.ADVICE)
    least_confidence = models.FloatField(default=0.9)
    check_share = models.FloatField(default=0.1)  # of new rulings, which go to people blind
    verified = models.JSONField(default=list)  # the judges that are, kept by `checks.recheck`
    # Rulings up to this decision came in a bundle, which holds only those that stood.
    bundled_until = models.BigIntegerField(default=0)
